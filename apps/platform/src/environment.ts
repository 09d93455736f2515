import { Construct } from 'constructs';
import { Application, ApplicationSet, AppProject, type ArgoCd, type RenderableApp } from 'keelson';

/**
 * A construct of the platform team's own, which wraps Keelson's in the team's conventions: one project an
 * environment, names that start with it, and a root Application that syncs the rest.
 */
export class Environment extends Construct {
  private readonly project: AppProject;

  constructor(
    argo: ArgoCd,
    private readonly name: string,
    private readonly variant: string,
  ) {
    super(argo, name);
    this.project = new AppProject(this, 'project', { name, description: `The operators of ${name}` });
    // The root has a project of its own, so that no operator's project may write to Argo CD's namespace.
    new Application(new AppProject(this, `${name}-root`), `${name}-root`, { syncs: 'self' });
  }

  /** Installs an app on the cluster that Argo CD runs in. */
  install(app: RenderableApp): Application {
    return new Application(this.project, `${this.name}-${app.name}`, { syncs: { app, variant: this.variant } });
  }

  /** Installs an app on each of the clusters named. */
  installOn(clusters: readonly string[], app: RenderableApp): ApplicationSet {
    return new ApplicationSet(this.project, `${this.name}-${app.name}`, {
      syncs: { app, variant: this.variant },
      clusters,
    });
  }

  /** Installs an app that is itself made of Applications. */
  delegateTo(app: RenderableApp): Application {
    const name = `${this.name}-${app.name}`;
    return new Application(new AppProject(this, name), name, { syncs: { app, variant: this.variant } });
  }
}
