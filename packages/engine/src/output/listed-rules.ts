import type { Gate } from '../gate/gate';
import { WAIVER_RULES } from '../gate/waivers';
import type { Rule } from '../rule';

/** Every rule that can appear in a report, at the severity that the configuration gives it. */
export function listedRules({ rules, severities }: Pick<Gate, 'rules'> & Partial<Pick<Gate, 'severities'>>): Rule[] {
  return [...rules, ...WAIVER_RULES].flatMap((rule) => {
    const severity = severities?.get(rule.id) ?? rule.severity;
    return severity === 'off' ? [] : { ...rule, severity };
  });
}
