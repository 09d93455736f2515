import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { Namespace } from 'keelson';
import type { Site } from './inventory';

const IMAGE_SET = 'img4.18';
const TEMPLATES_NAMESPACE = 'open-cluster-management';
/** Deleting a ClusterInstance, or its Namespace, deprovisions the cluster. */
const PROTECTED = { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' };

/** A single-node cluster, installed from an image. Its two Secrets are only named: they do not belong in Git. */
export function addCluster(scope: Construct, { name, baseDomain, bmcAddress, bootMACAddress }: Site): void {
  // The import controller deletes a labelled namespace that looks orphaned, unless it has this annotation.
  const namespace = new Namespace(scope, name, {
    annotations: { 'open-cluster-management.io/retain-namespace': '', ...PROTECTED },
  });
  const instance = new ApiObject(namespace, 'ClusterInstance', {
    apiVersion: 'siteconfig.open-cluster-management.io/v1alpha1',
    kind: 'ClusterInstance',
    metadata: { name, namespace: name, annotations: PROTECTED },
  });
  const spec = {
    clusterName: name,
    baseDomain,
    clusterImageSetNameRef: IMAGE_SET,
    pullSecretRef: { name: 'pull-secret' },
    templateRefs: [{ name: 'ibi-cluster-templates-v1', namespace: TEMPLATES_NAMESPACE }],
    nodes: [
      {
        hostName: name,
        bmcAddress,
        bmcCredentialsName: { name: 'bmc-credentials' },
        bootMACAddress,
        templateRefs: [{ name: 'ibi-node-templates-v1', namespace: TEMPLATES_NAMESPACE }],
      },
    ],
  };
  // As a patch, plain data skips cdk8s's search for tokens, which adds up over thousands of clusters.
  instance.addJsonPatch(JsonPatch.add('/spec', spec));
}
