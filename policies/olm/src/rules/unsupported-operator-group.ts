import { defineRule } from '@keelson/engine';
import { type Manifest, supportedInstallModes } from '@keelson/kube';
import { groupsByNamespace, groupText, installedCsvs } from '../operator-groups';

const OWN_NAMESPACE_ONLY = `---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: { name: demo.v1.0.0, namespace: demo }
spec:
  installModes: [{ type: OwnNamespace, supported: true }]
`;

export const unsupportedOperatorGroup = defineRule({
  id: 'olm/unsupported-operator-group',
  severity: 'error',
  summary: "An OperatorGroup's targets need an install mode that a CSV in its namespace does not support.",
  description:
    'The CSV fails with `UnsupportedOperatorGroup`. No targets need `AllNamespaces`; its own namespace, ' +
    '`OwnNamespace`; one other, `SingleNamespace`; several, `MultiNamespace`, and `OwnNamespace` if its own is one.',
  remedy: "change the group's targetNamespaces, or move the operator to a namespace with a group that suits it",
  messages: { mode: 'these targets need {{needed}}, but {{csv}} supports {{supported}}' },
  example: {
    bad: groupText('demo') + OWN_NAMESPACE_ONLY,
    good: groupText('demo', '{ targetNamespaces: [demo] }') + OWN_NAMESPACE_ONLY,
  },
  *check(index) {
    for (const csv of installedCsvs(index)) {
      const [group, ...others] = index.memo(groupsByNamespace).get(csv.namespace) ?? [];
      if (group === undefined || others.length > 0) continue;
      const targets = targetsOf(group);
      if (targets === undefined) {
        const unchecked = 'which namespaces its selector matches depends on the cluster; list targetNamespaces';
        yield { at: group.get('spec', 'selector'), unchecked };
        continue;
      }
      const supported = supportedInstallModes(csv);
      const needed = modesFor(targets, group.namespace ?? '').filter((mode) => !supported.includes(mode));
      if (needed.length === 0) continue;
      yield {
        at: group.get('spec', 'targetNamespaces'),
        message: 'mode',
        data: { needed: needed.join(' and '), csv: csv.name, supported: supported.join(', ') || 'no mode' },
        related: csv.get('spec', 'installModes'),
      };
    }
  },
});

/** As OLM writes them, with the empty string for all namespaces. Undefined when only the cluster can tell. */
function targetsOf(group: Manifest): string[] | undefined {
  const listed = group.get('spec', 'targetNamespaces').strings();
  if (listed.length > 0) return [...new Set(listed)];
  const selector = group.get('spec', 'selector');
  const terms = selector.get('matchLabels').entries().length + selector.get('matchExpressions').items().length;
  if (terms === 0) return [''];
  const resolved = group.get('status', 'namespaces').strings();
  return resolved.length > 0 ? resolved : undefined;
}

function modesFor(targets: readonly string[], own: string): string[] {
  if (targets.length > 1) return targets.includes(own) ? ['MultiNamespace', 'OwnNamespace'] : ['MultiNamespace'];
  if (targets[0] === '') return ['AllNamespaces'];
  return [targets[0] === own ? 'OwnNamespace' : 'SingleNamespace'];
}
