import type * as AstGrep from '@ast-grep/napi';
import { z } from 'zod';
import { lazyLibrary } from '../support/lazy.js';
import { globs } from './glob-schema.js';

export const astGrep: () => typeof AstGrep = lazyLibrary<typeof AstGrep>('@ast-grep/napi');

/** The matcher takes broken code for a pattern too, and would then never match. */
function isCode(pattern: string): boolean {
  const { parse, Lang } = astGrep();
  if (/^\s*\$\$\$\w*;?\s*$/.test(pattern)) return false;
  return [Lang.TypeScript, Lang.Tsx].some((language) => {
    const root = parse(language, pattern).root();
    return root.children().length === 1 && root.find({ rule: { kind: 'ERROR' } }) === null;
  });
}

const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodUnion<readonly [Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item).min(1)]);

const dottedName = z
  .string()
  .regex(
    /^\.?[\p{ID_Continue}$]+(\.[\p{ID_Continue}$]+)*$/u,
    'expected a name such as fetch, process.env, .includes or String.prototype.includes',
  );

const files = globs.optional().describe('The files where it applies. Default: all.');

const restrictedUse = z.strictObject({
  use: oneOrMore(dottedName).describe(
    'The call or property: `fetch`, `process.env`, `.includes` on anything, `String.prototype.includes` on strings.',
  ),
  files,
  onlyInside: oneOrMore(z.string().min(1))
    .optional()
    .describe('The functions that may use it: `name`, `Class.member` or `path#name`. Default: none.'),
  message: z.string().min(1).optional().describe('What to do instead.'),
});

const code = z
  .string()
  .refine(isCode, 'expected one expression or statement, with $NAME or $$$ as wildcards');

const forbiddenPattern = z.strictObject({
  pattern: code.describe('Code in which `$NAME` stands for one node and `$$$` for any number.'),
  except: oneOrMore(code).optional().describe('Patterns for the matches that are fine.'),
  files,
  message: z.string().min(1).describe('Why it is forbidden, and what to do instead.'),
});

export type RestrictedUse = z.output<typeof restrictedUse>;
export type ForbiddenPattern = z.output<typeof forbiddenPattern>;

export const patternsSchema = z
  .strictObject({
    escapers: z
      .array(dottedName)
      .optional()
      .describe('Functions and template tags whose result is safe as HTML, beside the known ones.'),
    pathGuards: z
      .array(dottedName)
      .optional()
      .describe('Functions that keep a path inside its folder, or test that it is, beside the known ones.'),
    restricted: z
      .array(restrictedUse)
      .optional()
      .describe('Calls and properties that only certain functions may use.'),
    forbidden: z.array(forbiddenPattern).optional().describe("The team's own structural patterns."),
  })
  .optional();
