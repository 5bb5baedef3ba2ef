import { toTreePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { remember } from '../support/memo.js';
import { isRecord } from '../support/record.js';
import { validate } from '../support/validate.js';
import type { Violation } from '../verdict/violation.js';
import { Draft, type Locate } from './draft.js';
import { replaceLiteral } from './edit.js';
import type { Invariants } from './intent.js';
import { MESSAGES } from './messages.js';
import { isCodexPatch } from './patches/codex-parse.js';
import { applyCodexPatch } from './patches/codex.js';
import { applyUnifiedDiff } from './patches/unified.js';
import { Refusal } from './refusal.js';
import { type Mutation, mutationSchema } from './schema.js';
import { addSymbol } from './symbols/add.js';
import { modifySymbol } from './symbols/modify.js';
import { removeSymbol } from './symbols/remove.js';

export type Plan =
  | {
      readonly ok: true;
      /** The texts to save, for the files that differ; null deletes. */
      readonly edits: ReadonlyMap<string, string | null>;
      /** For each moved or copied file, where it came from. */
      readonly moves: ReadonlyMap<string, string>;
      /** Under the paths that the files end up at. */
      readonly invariants: Invariants[];
      readonly decisions: string[];
    }
  | { readonly ok: false; readonly violations: Violation[] };

const FIELDS = mutationSchema.options.map(({ shape }) => {
  const required = Object.entries(shape)
    .filter(([name, field]) => name !== 'operation' && !field.safeParse(undefined).success)
    .map(([name]) => name);
  return `${shape.operation.value} (${required.join(', ')})`;
});

/** Works out what one mutation or a list does to a tree. Each sees the result of those before it. */
export function planMutations(current: Tree, payload: unknown, locate: Locate = toTreePath): Plan {
  const list: readonly unknown[] = Array.isArray(payload) ? payload : [payload];
  const mutationsByPath = new Map<string, Mutation[]>();
  const decisions = new Set<string>();
  const draft = new Draft(current, locate, (from, to) => {
    mutationsByPath.set(to, [...(mutationsByPath.get(to) ?? []), ...(mutationsByPath.get(from) ?? [])]);
    mutationsByPath.delete(from);
  });

  for (const [index, item] of list.entries()) {
    try {
      draft.touched.clear();
      draft.focus = writtenTargetOf(item) ?? '.';
      const mutation: Mutation = validate(mutationSchema, item, malformed);
      perform(draft, mutation);
      for (const path of draft.touched) remember(mutationsByPath, path, () => []).push(mutation);
      for (const decision of mutation.decisions ?? []) decisions.add(decision);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The rest of the list builds on this step, so its faults would be guesses.
      const cause = error.explanation;
      const message =
        list.length > 1 ? MESSAGES.inList({ position: index + 1, length: list.length, cause }) : cause;
      return { ok: false, violations: [draft.violationOf(error, item, message)] };
    }
  }
  const invariants = [...mutationsByPath].flatMap(([path, mutations]) =>
    mutations.flatMap((mutation) => invariantsOf(mutation, path)),
  );
  return { ok: true, edits: draft.edits, moves: draft.moves, invariants, decisions: [...decisions] };
}

function perform(draft: Draft, mutation: Mutation): void {
  if (mutation.operation === 'apply_patch') {
    return (isCodexPatch(mutation.patch) ? applyCodexPatch : applyUnifiedDiff)(draft, mutation.patch);
  }
  const path = draft.locate(mutation.target);
  switch (mutation.operation) {
    case 'modify_symbol':
      return draft.write(path, modifySymbol(path, draft.read(path), mutation));
    case 'add_symbol':
      return draft.write(path, addSymbol(path, draft.read(path), mutation));
    case 'remove_symbol':
      return draft.write(path, removeSymbol(path, draft.read(path), mutation.symbol));
    case 'write_file':
      return draft.write(path, mutation.content);
    case 'edit': {
      const creates = mutation.old_string === '' && !draft.has(path);
      return draft.write(path, creates ? mutation.new_string : replaceLiteral(draft.read(path), mutation));
    }
    case 'move_file':
      return draft.move(path, draft.locate(mutation.to));
    case 'delete_file':
      return draft.remove(path);
  }
}

function invariantsOf(mutation: Mutation, path: string): Invariants[] {
  if (!mutation.invariants) return [];
  return [
    {
      path,
      symbol: 'symbol' in mutation ? mutation.symbol : undefined,
      preservesSignature: mutation.invariants.preserves_signature,
      maxComplexity: mutation.invariants.max_cyclomatic_complexity,
      forbiddenImports: mutation.invariants.forbidden_imports,
    },
  ];
}

function writtenTargetOf(item: unknown): string | undefined {
  const target = isRecord(item) && item.target;
  return typeof target === 'string' ? toTreePath(target) : undefined;
}

function malformed(mistakes: string): Refusal {
  return new Refusal('malformed-mutation', MESSAGES.malformedMutation({ mistakes, fields: FIELDS }));
}
