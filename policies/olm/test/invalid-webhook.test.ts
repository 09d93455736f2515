import { testRule } from '@keelson/engine';
import { exampleWebhook } from '../src/example-csv';
import { invalidWebhook } from '../src/rules/invalid-webhook';

const intercepting = (group: string, resource: string): string =>
  exampleWebhook({ rules: JSON.stringify([{ apiGroups: [group], resources: [resource] }]) });

testRule(invalidWebhook, {
  valid: [
    { name: 'every resource of an ordinary group', yaml: intercepting('apps', '*') },
    { name: 'admission policies', yaml: intercepting('admissionregistration.k8s.io', 'validatingadmissionpolicies') },
  ],
  invalid: [
    {
      name: "OLM's group",
      yaml: intercepting('operators.coreos.com', 'subscriptions'),
      expect: [{ message: 'forbiddenRule', path: 'spec.webhookdefinitions[0].rules[0].apiGroups[0]' }],
    },
    {
      name: 'webhook configurations',
      yaml: intercepting('admissionregistration.k8s.io', '*'),
      expect: [{ message: 'forbiddenRule' }],
    },
    { name: 'no sideEffects', yaml: exampleWebhook({ sideEffects: 'null' }), expect: [{ message: 'required' }] },
    { name: 'an unknown type', yaml: exampleWebhook({ type: 'Validating' }), expect: [{ message: 'type' }] },
    {
      name: 'a repeated name',
      yaml: exampleWebhook().replace(/ {4}- generateName[^]*\[v1\]\n/, '$&$&'),
      expect: [{ message: 'duplicate' }],
    },
    {
      name: 'conversion of nothing',
      yaml: exampleWebhook({ type: 'ConversionWebhook' }),
      expect: [{ message: 'noCrds' }],
    },
    {
      name: "conversion of another's CRD",
      yaml: exampleWebhook({ type: 'ConversionWebhook', conversionCRDs: '[a.example.com]' }),
      expect: [{ message: 'crdNotOwned' }],
    },
  ],
});
