import { testRule } from '@keelson/engine';
import { order } from '../src/rules/order';

const hookAndAccount = (phase: string): string => `
{ apiVersion: v1, kind: ServiceAccount, metadata: { name: a, namespace: demo } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate, namespace: demo, annotations: { argocd.argoproj.io/hook: ${phase} } }
spec: { template: { spec: { serviceAccountName: a } } }
`;

testRule(order, {
  valid: [{ name: 'a hook after its account', yaml: hookAndAccount('PostSync') }],
  invalid: [
    {
      name: 'a hook before its account',
      yaml: hookAndAccount('PreSync'),
      expect: [{ message: 'late', severity: 'error' }],
    },
  ],
});
