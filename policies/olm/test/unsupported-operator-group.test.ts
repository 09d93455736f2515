import { testRule } from '@keelson/engine';
import { groupText } from '../src/operator-groups';
import { unsupportedOperatorGroup } from '../src/rules/unsupported-operator-group';

const install = (spec: string, mode: string, metadata = '') => `${groupText('demo', spec)}---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: { name: demo.v1.0.0, namespace: demo, ${metadata} }
spec: { installModes: [{ type: ${mode}, supported: true }] }
`;
const SELECTOR = 'selector: { matchLabels: { team: a } }';
const needs = (mode: string, name: string, yaml: string) => ({
  name,
  yaml,
  expect: [{ message: 'mode' as const, mentions: [`need ${mode},`] }],
});

testRule(unsupportedOperatorGroup, {
  valid: [
    { name: 'an empty selector for all', yaml: install('{ selector: {} }', 'AllNamespaces'), unchecked: 0 },
    {
      name: 'a list over a selector',
      yaml: install(`{ targetNamespaces: [a], ${SELECTOR} }`, 'SingleNamespace'),
      unchecked: 0,
    },
    { name: 'several others', yaml: install('{ targetNamespaces: [a, b] }', 'MultiNamespace') },
    { name: 'a selector, unjudged', yaml: install(`{ ${SELECTOR} }`, 'OwnNamespace'), unchecked: 1 },
    { name: 'a copied CSV', yaml: install('{}', 'OwnNamespace', 'labels: { olm.copiedFrom: operators }') },
  ],
  invalid: [
    needs('OwnNamespace', 'its own', install('{ targetNamespaces: [demo] }', 'SingleNamespace')),
    needs('SingleNamespace', 'one other', install('{ targetNamespaces: [a] }', 'MultiNamespace')),
    needs('OwnNamespace', 'several with its own', install('{ targetNamespaces: [a, demo] }', 'MultiNamespace')),
    needs(
      'MultiNamespace',
      'a live selector',
      install(`{ ${SELECTOR} }\nstatus: { namespaces: [a, b] }`, 'AllNamespaces'),
    ),
  ],
});
