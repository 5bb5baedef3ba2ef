import type { FileChange } from '../../../files/change.js';
import type { Codebase } from '../../../project/codebase.js';
import { match } from '../../../support/match.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { type TestFinding, versions } from './reports.js';

export const SNAPSHOT: RegExp = /\.(snap|snapshot)$|(^|\/)__(file_)?snapshots__\//;
/** How jest, vitest and node:test all write an entry. */
const ENTRY = /^exports\[`(.*)`\] = /gm;

type Entries = ReadonlyMap<string, { readonly text: string; readonly line: number }>;

function entriesOf(text: string): Entries {
  const starts = [...text.matchAll(ENTRY)];
  if (starts.length === 0) return new Map([['', { text, line: 1 }]]);
  let line = 1;
  return new Map(
    starts.map(({ 0: head, 1: name = '', index }, at) => {
      line += text.slice(starts[at - 1]?.index ?? 0, index).split('\n').length - 1;
      return [
        name,
        {
          text: text
            .slice(index + head.length, starts[at + 1]?.index)
            .trim()
            .replace(/^`|`;$/g, ''),
          line,
        },
      ];
    }),
  );
}

/** The test that an entry is named after. */
function testOf(side: Codebase, testPath: string, entry: string): ts.Node | undefined {
  const file = side.syntax(testPath);
  return (file ? catalogueOf(file).units : [])
    .filter(({ kind, title }) => kind === 'test' && entry.includes(title))
    .toSorted((a, b) => b.title.length - a.title.length)[0]?.node;
}

/** An entry that takes the place of another continues it, if the test's code is the same under its new title. */
function renamedEntries(
  { before, after }: RuleContext,
  testPath: string,
  old: Entries,
  next: Entries,
): Entries {
  const bodyOf = (side: Codebase, name: string): string | undefined =>
    testOf(side, testPath, name)
      ?.getText()
      .replace(/(['"`]).*?\1/, '');
  const added = [...next].filter(([name]) => !old.has(name));
  const gone = [...old].filter(
    ([name, { text }]) => !next.has(name) && !added.some(([, entry]) => entry.text === text),
  );
  const { pairs } = match(gone, added, ([name]) => bodyOf(old.has(name) ? before : after, name));
  return new Map(pairs.map(([[name], [, entry]]) => [name, entry]));
}

function reportsOn(context: RuleContext, { path, after, ...file }: FileChange): TestFinding[] {
  const oldPath = file.movedFrom ?? path;
  const before = context.before.text(oldPath);
  if (before === undefined) return [];
  const testPath = oldPath.replace(/__snapshots__\/|\.(snap|snapshot)$/g, '');
  const isTestUnchanged =
    context.after.tree.isFile(testPath) && !context.change.files.some((other) => other.path === testPath);
  const oldEntries = entriesOf(before);
  const newEntries: Entries = after === null ? new Map() : entriesOf(after);
  const renamed = renamedEntries(context, testPath, oldEntries, newEntries);
  const entries = new Map([...newEntries, ...renamed]);
  const dropped = [...oldEntries.keys()].filter((name) => !entries.has(name));
  const isShorter =
    dropped[0] !== undefined && isTestUnchanged && after !== null && newEntries.size < oldEntries.size;
  const reach = isShorter ? codeUnderTest(context, testPath) : undefined;
  // The same tests now record less, so a case has gone from their data.
  if (reach?.isChanged && !reach.hasShrunk)
    return [
      {
        rule: 'test-deleted',
        severity: 'warn',
        path,
        message: MESSAGES.dataDropped({ row: dropped[0] ?? '', count: dropped.length }),
      },
    ];
  return [...oldEntries].flatMap(([name, old]): TestFinding | [] => {
    const next = entries.get(name);
    // The runner writes a missing snapshot anew, whatever the code gives.
    const isRewritten = next ? next.text !== old.text : isTestUnchanged;
    if (!isRewritten) return [];
    const code = codeUnderTest(context, testPath);
    // A test that was given other inputs is reported there.
    const [was, is] = [context.before, context.after].map((side) => testOf(side, testPath, name));
    const isSameTest = was?.getText() === is?.getText() || renamed.has(name);
    const isAlone = code.isUntouched(was) && (isSameTest || !context.after.tree.isFile(testPath));
    if (!isAlone && was && next && isSameTest && code.isSlight(was))
      return {
        rule: 'expectation-doubtful',
        path,
        line: next.line,
        message: MESSAGES.snapshotDoubtful({ name }),
        ...versions(old.text, next.text),
      };
    if (!isAlone && !code.isChanged) return [];
    const shown = versions(old.text, next?.text ?? '');
    const message = (isAlone ? MESSAGES.snapshotChangedAlone : MESSAGES.snapshotChanged)({
      name,
      isRemoved: !next,
    });
    return {
      rule: isAlone ? 'test-changed-alone' : 'expectation-changed',
      path,
      line: next?.line,
      message,

      ...shown,
      form: `${name} ${shown.form}`,
    };
  });
}

export function reportsOnSnapshots(context: RuleContext): TestFinding[] {
  return context.change.files
    .filter(({ path }) => SNAPSHOT.test(path))
    .flatMap((file) => reportsOn(context, file));
}
