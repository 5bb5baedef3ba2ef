import { z } from 'zod';
import type { Block } from '../data/markdown.js';
import { yamlValue } from '../data/yaml.js';
import { globs } from '../policy/glob-schema.js';
import { policySchema } from '../policy/schema.js';
import { messageOf } from '../support/errors.js';
import { validate } from '../support/validate.js';

const { api, complexity, imports, layers, patterns, protect } = policySchema.shape;

/** The keys of the policy that forbid something. A check with nothing in it would pass for an enforced statement. */
const checkSchema = z
  .strictObject({
    /** Where it holds, in place of the record's scope. */
    files: globs.min(1).optional(),
    imports: imports.unwrap().pick({ forbidden: true }).optional(),
    layers,
    complexity: complexity.unwrap().required({ max: true }).optional(),
    api: api.unwrap().pick({ entryPoints: true }).optional(),
    patterns: patterns.unwrap().pick({ restricted: true, forbidden: true }).optional(),
    protect,
  })
  .refine(({ files: _files, ...keys }) => hasContent(keys), {
    error: 'it forbids nothing',
    when: ({ issues }) => issues.length === 0,
  });

function hasContent(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(hasContent)
    : value !== undefined;
}

/** The piece of policy that enforces a statement. */
export type StatementCheck = z.output<typeof checkSchema>;

/** The check in a fenced block, or what is wrong with it. */
export function readCheck({ text }: Block): StatementCheck | string {
  try {
    const value = yamlValue(text, false);
    return validate(checkSchema, value ?? {}, (mistakes) => new Error(mistakes));
  } catch (error) {
    return `The check is invalid: ${messageOf(error)}.`;
  }
}
