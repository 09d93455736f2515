import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listedRules, RULE_FORMATTERS } from '@keelson/engine';
import { builtInRules } from '@keelson/policy-all';

writeFileSync(join(__dirname, '../docs/rules.md'), RULE_FORMATTERS.markdown(listedRules({ rules: builtInRules })));
