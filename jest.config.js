module.exports = {
  testMatch: ['<rootDir>/**/test/**/*.test.ts'],
  testPathIgnorePatterns: ['/node_modules/', '\\.cluster\\.test\\.ts$', '/templates/'],
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.cache/'],
  testTimeout: 120_000,
  // Jest's default leaves a core idle, which on two cores is half of them.
  maxWorkers: '100%',
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  moduleNameMapper: {
    '^keelson$': '<rootDir>/src/index.ts',
    '^keelson/(\\w+)$': '<rootDir>/src/$1.ts',
    '^@keelson/policy-(.+)$': '<rootDir>/policies/$1/src/index.ts',
    '^@keelson/(.+)$': '<rootDir>/packages/$1/src/index.ts',
  },
};
