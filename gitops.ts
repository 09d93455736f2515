import type { ArgoCdProps } from 'keelson';

/** Where Argo CD finds this repository. Every Application that the apps render takes it from here. */
export const GITOPS: ArgoCdProps = { repoUrl: 'https://git.example.com/platform/keelson.git', revision: 'main' };
