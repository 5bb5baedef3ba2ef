import { z } from 'zod';

/** Promises that a mutation makes about itself. They tighten the policy, and never loosen it. */
export interface MutationInvariants {
  /** The symbol's type stays exactly as it is, whether or not it is public. */
  readonly preserves_signature?: boolean;
  /** The limit for the symbol and for each function inside it. */
  readonly max_cyclomatic_complexity?: number;
  /** Modules that the target may not import. */
  readonly forbidden_imports?: readonly string[];
}

/** One step of a change. Paths are relative to the root. A symbol is `name`, `Class.member` or `default`. */
export type Mutation = {
  readonly invariants?: MutationInvariants;
  /** The decision records that the writer consulted, such as `["0001"]`. */
  readonly decisions?: readonly string[];
} & (
  | {
      /** Replaces one declaration with `patch`, which may start with the imports that it needs. */
      readonly operation: 'modify_symbol';
      readonly target: string;
      readonly symbol: string;
      readonly patch: string;
    }
  | {
      /** Adds one declaration: after the sibling that `after` names, or else last. */
      readonly operation: 'add_symbol';
      readonly target: string;
      readonly symbol: string;
      readonly patch: string;
      readonly after?: string;
    }
  | {
      /** Removes one declaration and its comments. */
      readonly operation: 'remove_symbol';
      readonly target: string;
      readonly symbol: string;
    }
  | {
      /** Creates or replaces a file. */
      readonly operation: 'write_file';
      readonly target: string;
      readonly content: string;
    }
  | {
      /** Replaces literal text, which must occur exactly once unless `replace_all` is set. */
      readonly operation: 'edit';
      readonly target: string;
      readonly old_string: string;
      readonly new_string: string;
      readonly replace_all?: boolean;
    }
  | {
      /** Applies a unified diff or a Codex patch, which names its own files. */
      readonly operation: 'apply_patch';
      readonly patch: string;
    }
  | {
      /** Moves a file to a path that is free. */
      readonly operation: 'move_file';
      readonly target: string;
      readonly to: string;
    }
  | {
      readonly operation: 'delete_file';
      readonly target: string;
    }
);

const text = z
  .string()
  .refine(
    (value) => !/\p{Surrogate}/u.test(value),
    'holds half of a surrogate pair, which no file can store',
  );
const name = text.min(1);
const target = name.describe('The path of the file, relative to the project root.');
const symbol = name.describe('The declaration: `name`, `Class.member`, or `default` for the default export.');
const declaration = name.describe(
  'The whole declaration with its modifiers, decorators and overloads, optionally after imports that it needs. ' +
    'For `Class.member`, the member alone. Nothing else.',
);

const common = {
  invariants: z
    .strictObject({
      preserves_signature: z.boolean().optional().describe("Reject any change to the symbol's type."),
      max_cyclomatic_complexity: z
        .int()
        .min(1)
        .optional()
        .describe('The limit for the symbol and for each function inside it.'),
      forbidden_imports: z.array(name).optional().describe('Modules that the target may not import.'),
    })
    .optional()
    .describe('Promises that this mutation makes. They tighten the policy and never loosen it.'),
  decisions: z.array(name).optional().describe('The decision records consulted, such as ["0001"].'),
};

export const mutationSchema = z.discriminatedUnion('operation', [
  z
    .strictObject({ operation: z.literal('modify_symbol'), target, symbol, patch: declaration, ...common })
    .describe('Replace one declaration. Its doc comment stays unless the patch brings one.'),
  z
    .strictObject({
      operation: z.literal('add_symbol'),
      target,
      symbol,
      patch: declaration,
      after: name.optional().describe('The sibling that it follows. Left out, it goes last.'),
      ...common,
    })
    .describe('Add one declaration to a file, or one member to a class, interface, enum or object.'),
  z
    .strictObject({ operation: z.literal('remove_symbol'), target, symbol, ...common })
    .describe('Remove one declaration and its comments.'),
  z
    .strictObject({
      operation: z.literal('write_file'),
      target,
      content: text.describe('The whole text of the file.'),
      ...common,
    })
    .describe('Create or replace a file.'),
  z
    .strictObject({
      operation: z.literal('edit'),
      target,
      old_string: text.describe('The exact text to replace. It must occur once, unless replace_all is set.'),
      new_string: text.describe('The text that takes its place.'),
      replace_all: z.boolean().optional().describe('Replace every occurrence.'),
      ...common,
    })
    .describe('Replace literal text in a file.'),
  z
    .strictObject({
      operation: z.literal('apply_patch'),
      patch: name.describe('A unified diff, or a Codex patch that starts with `*** Begin Patch`.'),
      ...common,
    })
    .describe('Apply a patch to the files that it names.'),
  z
    .strictObject({
      operation: z.literal('move_file'),
      target,
      to: name.describe('The new path, which must be free.'),
      ...common,
    })
    .describe('Move a file. Imports are not rewritten.'),
  z.strictObject({ operation: z.literal('delete_file'), target, ...common }).describe('Delete a file.'),
]) satisfies z.ZodType<Mutation>;
