import { Application, AppProject, ArgoCd, defineApp } from 'keelson';
import widgets from '../widgets/index.js';

export default defineApp({
  name: 'gitops',
  variants: ['kubernetes-1.34'],
  build(scope) {
    // Set this to where Argo CD finds this repository.
    const argo = new ArgoCd(scope, 'argo', { repoUrl: 'https://git.example.com/team/widgets.git', revision: 'main' });
    new Application(new AppProject(argo, 'operators'), 'widgets', { syncs: { app: widgets, variant: scope.name } });
  },
});
