import { chmodSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { policySchema } from '../dist/policy/schema.js';

const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
writeFileSync('dist/policy.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
chmodSync('dist/bin.js', 0o755);
