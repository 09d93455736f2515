import { syncOrder, type SyncStep, waitsOf } from '@keelson/admission';
import { defineRule, syncUnitsOf } from '@keelson/engine';
import { groupBy } from '@keelson/kube';

/** Kinds that stay unhealthy, and so hold the sync, until their pods run. */
const AWAITED = new Set(['Pod', 'Job.batch', 'Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps']);

const example = (wave: number): string => `apiVersion: v1
kind: ServiceAccount
metadata: { name: web, namespace: demo, annotations: { argocd.argoproj.io/sync-wave: '${wave}' } }
---
apiVersion: v1
kind: Pod
metadata: { name: web, namespace: demo }
spec: { serviceAccountName: web, containers: [{ name: web, image: 'registry.example/web:1.0.0' }] }
`;

const timeOf = ({ phase, wave }: SyncStep): string => `${phase} wave ${wave}`;

export const order = defineRule({
  id: 'sync/order',
  severity: 'error',
  summary: 'A pod needs an object of a later phase or wave',
  description:
    'Argo CD waits for each wave to be healthy, so the first sync never reaches the object. It is a warning for a workload that Argo CD may not wait for.',
  remedy: 'move the needed object to the same phase and wave, or an earlier one',
  messages: { late: '{{waiter}} is applied in {{early}}, but needs {{on}}, which comes in {{late}}' },
  example: { bad: example(1), good: example(0) },
  *check(index) {
    for (const { objects, namespace } of syncUnitsOf(index)) {
      const steps = syncOrder(objects, namespace).map((step, position) => ({ ...step, position }));
      const stepsOf = groupBy(steps, (step) => step.manifest);
      for (const [field, waits] of groupBy(waitsOf(objects), (wait) => wait.field)) {
        const early = stepsOf.get(field.manifest)?.[0];
        const [late] = waits.flatMap(({ on }) => stepsOf.get(on) ?? []).sort((a, b) => a.position - b.position);
        if (!early || !late || late.position < early.position || timeOf(late) === timeOf(early)) continue;
        const isAwaited = AWAITED.has(early.manifest.groupKind) && early.manifest.get('spec', 'replicas').number !== 0;
        yield {
          at: field,
          message: 'late',
          severity: isAwaited ? 'error' : 'warning',
          related: late.manifest.root,
          data: { waiter: String(early.manifest), on: String(late.manifest), early: timeOf(early), late: timeOf(late) },
        };
      }
    }
  },
});
