// What commands do to `.env` files and their like. Git ignores them, so no comparison of trees shows it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { localValuesIn, mayHoldLocalValues, traceOf } from '../../data/local-values.js';
import { absolutePath, directoryOf, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { policyFor } from '../../policy/overrides.js';
import type { Policy } from '../../policy/schema.js';
import { perObject } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { toViolation } from '../../verdict/finding.js';
import type { Violation } from '../../verdict/violation.js';
import { MESSAGES } from '../messages.js';
import type { OpenCall, RunState, ValueMark } from './state.js';

export const LOST_VALUES_RULE = { name: 'ignored-values-lost', gate: 'CODE_LOST' } as const;

const WATCHED = /(^|\.)env(rc)?(\.|$)|^\.(dev\.vars|npmrc)/;
const BACKUP = /\.(bak|backup|old|orig|te?mp)$/;
/** Enough to know a value again among a few, and far too little to work it out. */
const HASH_LENGTH = 4;

const packageFoldersOf = perObject((tree: Tree) => {
  const manifests = tree.paths().filter((path) => path.endsWith('/package.json'));
  return ['', ...manifests.map(directoryOf)];
});

function marksIn(root: string, path: string): ValueMark[] {
  const file = absolutePath(root, path);
  // Some password managers put a pipe there, which a read would wait on.
  if (!statSync(file).isFile()) return [];
  const text = readFileSync(file, 'utf8');
  const marksOf = (lines: string, isOff?: true): ValueMark[] =>
    localValuesIn(path, lines).map((entry) => ({
      path,
      key: entry[0],
      hash: digest(traceOf(entry)).slice(0, HASH_LENGTH),
      isOff,
    }));
  const comments = text.match(/(?<=^[ \t]*#+ *)(export )?[\w.-]+=.*/gm) ?? [];
  return [...marksOf(text), ...comments.flatMap((line) => marksOf(line, true))];
}

/** What cannot be read holds nothing that is known. */
function orNothing<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** The values in the git-ignored files beside each package.json, as marks. */
export function valueMarksOf(tree: Tree): ValueMark[] {
  return packageFoldersOf(tree)
    .flatMap((folder) =>
      orNothing(() => readdirSync(absolutePath(tree.root, folder)))
        .filter((name) => WATCHED.test(name))
        .map((name) => joinPath(folder, name)),
    )
    .filter((path) => mayHoldLocalValues(path) && !tree.paths().includes(path))
    .flatMap((path) => orNothing(() => marksIn(tree.root, path)));
}

const isSameKey = (one: ValueMark, other: ValueMark): boolean =>
  one.path === other.path && one.key === other.key && !one.isOff && !other.isOff;

/** A key may get a new value, and a value a new name, a `#` or another file. */
function isKept(old: ValueMark, now: readonly ValueMark[]): boolean {
  return now.some((mark) => mark.hash === old.hash || isSameKey(mark, old));
}

/** What the run itself wrote is its own to drop, and so is a backup whose keys `others` have. */
export function isGuarded(run: RunState, mark: ValueMark, others: readonly ValueMark[]): boolean {
  return (
    !mark.isOff &&
    !(BACKUP.test(mark.path) && others.some(({ key, isOff }) => key === mark.key && !isOff)) &&
    run.files.get(mark.path)?.original !== null &&
    !run.values?.own.some(({ hash }) => hash === mark.hash)
  );
}

/** Puts the values that went during a command down to its run, unless the person allowed that. */
export function noteLostValues(run: RunState, { values, asked = [] }: OpenCall, tree: Tree): void {
  if (!values) return;
  const now = valueMarksOf(tree);
  const { own = [], lost = [] } = run.values ?? {};
  const allowed = asked.filter(({ rule }) => rule === LOST_VALUES_RULE.name).map(({ path }) => path);
  const gone = values.filter(
    (old) => isGuarded(run, old, now) && !isKept(old, now) && !allowed.includes(old.path),
  );
  const added = now.filter((mark) => !isKept(mark, [...values, ...lost, ...own]));
  if (gone.length + added.length > 0) run.values = { own: [...own, ...added], lost: [...lost, ...gone] };
  run.hasNews ||= gone.length > 0;
}

/** The losses that have not been made good. They only warn, since the agent may have no way to repair them. */
export function lostValues({ values }: RunState, tree: Tree, policy: Policy): Violation[] {
  if (!values?.lost.length) return [];
  const now = valueMarksOf(tree);
  const lost = values.lost.filter((old) => !isKept(old, now));
  return [...new Set(lost.map(({ path }) => path))]
    .filter((path) => policyFor(policy, path).severity?.[LOST_VALUES_RULE.name] !== 'off')
    .map((path) => {
      const keys = [...new Set(lost.filter((mark) => mark.path === path).map(({ key }) => key))];
      return toViolation(LOST_VALUES_RULE, { path, message: MESSAGES.valuesLost({ path, keys }) });
    });
}
