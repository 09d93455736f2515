import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { usageJsonSchema } from '@keelson/access';
import { configJsonSchema } from '@keelson/engine';

for (const [name, schema] of Object.entries({ config: configJsonSchema(), usage: usageJsonSchema() })) {
  writeFileSync(join(__dirname, `../schemas/${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
