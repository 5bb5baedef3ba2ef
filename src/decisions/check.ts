import { z } from 'zod';
import type { Block } from '../data/markdown.js';
import { yamlValue } from '../data/yaml.js';
import { apiSection } from '../policy/sections/api.js';
import { globs } from '../policy/sections/common.js';
import { complexitySection } from '../policy/sections/complexity.js';
import { importsSection } from '../policy/sections/imports.js';
import { patternsSection } from '../policy/sections/patterns.js';
import { protectionSection } from '../policy/sections/protection.js';
import { messageOf } from '../support/errors.js';
import { validate } from '../support/validate.js';

const api = apiSection.api.unwrap();
const complexity = complexitySection.complexity.unwrap();

/** The keys of the policy that forbid something. A check with nothing in it would pass for an enforced statement. */
const checkSchema = z
  .strictObject({
    /** Where it holds, in place of the record's scope. */
    files: globs.min(1).optional(),
    imports: importsSection.imports.unwrap().pick({ forbidden: true }).optional(),
    layers: importsSection.layers,
    complexity: complexity.required({ max: true }).optional(),
    api: api.pick({ entryPoints: true }).optional(),
    patterns: patternsSection.patterns.unwrap().pick({ restricted: true, forbidden: true }).optional(),
    protect: protectionSection.protect,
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
