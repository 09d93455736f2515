import type { PodSecurityControl } from '@keelson/admission';
import { defineRule, type Rule } from '@keelson/engine';
import { type Asker, evaluatePods } from './evaluation';

type Wording = Required<Pick<Rule, 'summary' | 'description' | 'remedy' | 'example'>>;

/** The rule that reports one control of the Pod Security Standards. */
export function controlRule(control: PodSecurityControl, wording: Wording): Rule<Asker> {
  return defineRule({
    id: `pod-security/${control}`,
    severity: 'error',
    ...wording,
    messages: {
      requested: '{{detail}}, which {{standard}} forbids',
      enforced: '{{detail}}, which {{standard}} forbids; namespace "{{namespace}}" enforces that level',
      advised: '{{detail}}, which {{standard}} forbids; namespace "{{namespace}}" warns or audits at that level',
      unset: '{{detail}}, which {{standard}} forbids; nothing sets a level for namespace "{{namespace}}"',
    },
    check: (index) => index.memo(evaluatePods).byControl.get(control) ?? [],
  });
}
