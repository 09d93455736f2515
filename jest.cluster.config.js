module.exports = {
  ...require('./jest.config'),
  testMatch: ['<rootDir>/**/test/**/*.cluster.test.ts'],
  testPathIgnorePatterns: ['/node_modules/'],
  testTimeout: 300_000,
  // Each file starts a control plane of its own.
  maxWorkers: 2,
};
