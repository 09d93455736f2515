// The other apps as an app of apps: staging on Kubernetes, and production on an OpenShift hub.
import { ArgoCd, defineApp } from 'keelson';
import { GITOPS } from '../../../gitops';
import clusterFleet from '../../cluster-fleet/src';
import multiarchTuning from '../../multiarch-tuning/src';
import nodeProblemDetector from '../../node-problem-detector/src';
import numaResources from '../../numa-resources/src';
import packageServer from '../../packageserver/src';
import { Environment } from './environment';

export default defineApp({
  name: 'platform',
  variants: { staging: { target: 'kubernetes@1.34' }, production: { target: 'openshift@4.18' } },
  build(scope) {
    const { platform, version } = scope.target;
    const environment = new Environment(new ArgoCd(scope, 'argo', GITOPS), scope.name, `${platform}-${version}`);
    environment.install(multiarchTuning);
    environment.install(numaResources);
    if (scope.name === 'staging') {
      environment.install(nodeProblemDetector);
    } else {
      environment.install(packageServer);
      environment.installOn(['in-cluster', 'edge-east', 'edge-west'], nodeProblemDetector);
      environment.delegateTo(clusterFleet);
    }
  },
});
