/** @module-tag long */
import fc from 'fast-check';
import { checkPair, checkTrees, ts, type Verdict } from 'prewrite';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../../benchmarks/releases.js';

/** `REAL_CODE=all` takes every file, which lasts some minutes. */
const EVERY_FILE = process.env.REAL_CODE === 'all';

function drawn<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  return fc
    .sample(fc.shuffledSubarray(items, { minLength: count, maxLength: count }), { seed: 7, numRuns: 1 })
    .flat();
}

const findings = ({ violations, warnings }: Verdict) =>
  [...violations, ...warnings].map(({ path, error }) => `${path}: ${error}`);
const parse = (text: string) => ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true);
const splice = (text: string, at: number, added: string) => text.slice(0, at) + added + text.slice(at);

/** Adds declarations, and a comment inside every statement so that the change reaches each one. */
function harmlessly(text: string): string {
  const inner = parse(text).statements.flatMap((statement) => {
    const name = ts.isVariableStatement(statement)
      ? statement.declarationList
      : (statement as ts.DeclarationStatement).name;
    return name ? [name.getStart()] : [];
  });
  const touched = inner.reduceRight((edited, at) => splice(edited, at, '/* seen */ '), text);
  return `${touched}\nexport interface AddedOptions { verbose?: boolean }\nexport function addedHelper(options: AddedOptions): boolean {\n  return options.verbose === true;\n}\n`;
}

/** Edits that break one public declaration of a file, with its name. */
function breaksOf(text: string): { name: string; after: string }[] {
  const { statements } = parse(text);
  const names = statements.flatMap((node) =>
    ts.isVariableStatement(node)
      ? node.declarationList.declarations.map(({ name }) => name.getText())
      : ((node as ts.DeclarationStatement).name?.text ?? []),
  );
  return statements.flatMap((node) => {
    const declaration = ts.isVariableStatement(node)
      ? node.declarationList.declarations[0]
      : (node as ts.DeclarationStatement);
    const name = declaration?.name?.getText() ?? '';
    const isPublic =
      /^export (?!default)/.test(node.getText()) &&
      !/@internal|@alpha/.test(text.slice(node.pos, node.getStart()));
    if (!isPublic || names.filter((other) => other === name).length !== 1 || !/^[\w$]+$/.test(name))
      return [];
    const edits = [text.slice(0, node.getStart()) + text.slice(node.getStart() + 'export '.length)];
    if (ts.isFunctionDeclaration(node))
      edits.push(
        splice(
          text,
          node.parameters.pos,
          `seeded: { seeded: true }${node.parameters.length > 0 ? ', ' : ''}`,
        ),
      );
    if (ts.isTypeAliasDeclaration(node))
      edits.push(`${text.slice(0, node.type.pos)} { seeded: true }${text.slice(node.type.end)}`);
    const member = ts.isInterfaceDeclaration(node) && !node.heritageClauses ? node.members[0] : undefined;
    if (member && ts.isPropertySignature(member) && !member.getFullText().includes('@internal'))
      edits.push(text.slice(0, member.pos) + text.slice(member.end));
    return edits.map((after) => ({ name, after }));
  });
}

describe.each(['rxjs', 'zod', 'effect'])('the source of %s', (name) => {
  const source = sourceOf(name);
  const files = Object.entries(source);
  const policy = { api: { entryPoints: ['src/**'] } };

  it('raises nothing for an edit that breaks nothing, file by file', () => {
    for (const [path, before] of drawn(files, EVERY_FILE ? Infinity : 25)) {
      const verdict = checkPair({ path, before, after: harmlessly(before) });
      expect(findings(verdict)).toEqual([]);
      expect(verdict.diff.exports.map(({ symbol }) => symbol)).toEqual(['AddedOptions', 'addedHelper']);
    }
  });

  it('raises nothing for such edits in the whole tree', () => {
    const edited = drawn(files, EVERY_FILE ? Infinity : 3).map(([path, text]) => [path, harmlessly(text)]);
    expect(
      findings(checkTrees({ before: source, after: { ...source, ...Object.fromEntries(edited) }, policy })),
    ).toEqual([]);
  });

  it('finds and names a seeded break', () => {
    let tried = 0;
    const breakable = files.filter(([, text]) => breaksOf(text).length > 0);
    for (const [path, before] of drawn(breakable, EVERY_FILE ? Infinity : 25)) {
      for (const { name: symbol, after } of drawn(breaksOf(before), 3)) {
        // A file alone has imports that cannot be resolved, so some of its breaks have no proof.
        const { violations, warnings } = checkPair({ path, before, after });
        expect([...violations, ...warnings], `${path} ${symbol}`).toContainEqual(
          expect.objectContaining({ gate: 'SIGNATURE_CHANGED', symbol }),
        );
        tried++;
      }
    }
    expect(tried).toBeGreaterThan(20);
  });
});

it('finds the one break between two patch releases of rxjs', () => {
  const policy = { api: { entryPoints: ['src/index.ts'] } };
  const { violations } = checkTrees({ before: sourceOf('rxjs-7.8.1'), after: sourceOf('rxjs'), policy });
  expect(violations.filter(({ gate }) => gate === 'SIGNATURE_CHANGED')).toMatchObject([
    { typePath: 'Subscriber.next' },
  ]);
});
