import { defineConfig } from 'keelson';

export default defineConfig({ version: 1, apps: 'apps/*', out: 'snapshots' });
