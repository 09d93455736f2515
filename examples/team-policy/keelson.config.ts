import { defineConfig } from 'keelson';

export default defineConfig({
  version: 1,
  policies: ['built-in', './src'],
  waivers: [
    {
      rule: 'team/unpinned-image',
      object: { kind: 'Pod', namespace: 'shop', name: 'debug-*' },
      reason: 'debug pods follow the newest toolbox',
    },
  ],
});
