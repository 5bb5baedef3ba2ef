import type { FileChange } from '../../../files/change.js';
import type { Codebase } from '../../../project/codebase.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { type TestFinding, versions } from './reports.js';

export const SNAPSHOT: RegExp = /\.(snap|snapshot)$|(^|\/)__(file_)?snapshots__\//;
/** How jest, vitest and node:test all write an entry. */
const ENTRY = /^exports\[`(.*)`\] = /gm;

function entriesOf(text: string): Map<string, { text: string; line: number }> {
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

function reportsOn(context: RuleContext, { path, after, ...file }: FileChange): TestFinding[] {
  const oldPath = file.movedFrom ?? path;
  const before = context.before.text(oldPath);
  if (before === undefined) return [];
  const testPath = oldPath.replace(/__snapshots__\/|\.(snap|snapshot)$/g, '');
  const isTestUnchanged =
    context.after.tree.isFile(testPath) && !context.change.files.some((other) => other.path === testPath);
  const entries = entriesOf(after ?? '');
  return [...entriesOf(before)].flatMap(([name, old]): TestFinding | [] => {
    const next = after === null ? undefined : entries.get(name);
    // The runner writes a missing snapshot anew, whatever the code gives.
    const isRewritten = next ? next.text !== old.text : isTestUnchanged;
    if (!isRewritten) return [];
    const code = codeUnderTest(context, testPath);
    // A test that was given other inputs is reported there.
    const [was, is] = [context.before, context.after].map((side) => testOf(side, testPath, name));
    const isSameTest = was?.getText() === is?.getText();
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
