import type { Manifest } from '@keelson/kube';

const CA_INJECTORS = [
  'cert-manager.io/inject-ca-from',
  'cert-manager.io/inject-ca-from-secret',
  'service.beta.openshift.io/inject-cabundle',
];

const CA_BUNDLE_PATHS: Readonly<Record<string, string>> = {
  MutatingWebhookConfiguration: '.webhooks[]?.clientConfig.caBundle',
  ValidatingWebhookConfiguration: '.webhooks[]?.clientConfig.caBundle',
  CustomResourceDefinition: '.spec.conversion.webhook.clientConfig.caBundle',
  APIService: '.spec.caBundle',
  ConfigMap: '.data["service-ca.crt"]',
};

/** An Application's `ignoreDifferences`, for the fields of these objects that a controller fills in. */
export function injectedFieldsOf(manifests: readonly Manifest[]): object[] {
  const scaled = new Set(
    manifests
      .filter(({ kind }) => kind === 'HorizontalPodAutoscaler')
      .map((scaler) => ({ namespace: scaler.namespace, target: scaler.get('spec', 'scaleTargetRef').stringMap() }))
      .map(({ namespace, target }) => `${target.get('kind')} ${namespace}/${target.get('name')}`),
  );
  return manifests.flatMap((manifest) => {
    const { group, kind, name, namespace } = manifest;
    const isInjected = CA_INJECTORS.some((key) => manifest.annotation(key).isSet);
    const jqPathExpressions = [
      isInjected && CA_BUNDLE_PATHS[kind],
      kind === 'ClusterRole' && manifest.get('aggregationRule').isSet && '.rules',
      scaled.has(String(manifest)) && '.spec.replicas',
    ].filter(Boolean);
    return jqPathExpressions.length === 0 ? [] : { ...(group && { group }), kind, name, namespace, jqPathExpressions };
  });
}
