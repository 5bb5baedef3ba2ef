import { checkerOf } from '../../checker/internals/checker.js';
import { programOf } from '../../checker/js/program.js';
import { opacityOf } from '../../files/content.js';
import { isSourcePath } from '../../files/paths.js';
import { codebaseOf } from '../../project/codebase.js';
import { ArgumentError } from '../../support/errors.js';
import { excerpt } from '../../support/text.js';
import { listFunctions } from '../../syntax/complexity/functions.js';
import { hasModifier, positionOf, startWithDocs } from '../../syntax/nodes.js';
import { whyUnreadable } from '../../syntax/readable.js';
import { findSymbol, parseSymbol, symbolsOf } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import type { SessionState } from '../session.js';
import { publicSymbolsIn } from './public-names.js';
import { limitFor } from './records.js';
import { signatureOf } from './signatures.js';

export interface SymbolSummary {
  /** As `modify_symbol` takes it. */
  readonly name: string;
  readonly line: number;
  readonly endLine: number;
  readonly signature: string;
  /** An entry point exports it or its owner, so a breaking change is rejected. */
  readonly public: boolean;
  readonly complexity?: number;
}

export interface FileSymbols {
  readonly path: string;
  readonly complexityLimit?: number;
  readonly symbols: readonly SymbolSummary[];
  /** The functions that are not a symbol by themselves, such as callbacks. */
  readonly otherFunctions: readonly {
    readonly name: string;
    readonly line: number;
    readonly complexity: number;
  }[];
  /** Its `export { … }` and `export * from` statements, as written. */
  readonly exportStatements: readonly string[];
  /** How many entries of those three lists did not fit. */
  readonly omitted: number;
  /** The text of the symbol that was asked for. */
  readonly source?: string;
}

type Entry = readonly [name: string, nodes: readonly ts.Node[]];

/** The parser recovers from a syntax error, and the symbols help to mend it. */
const OBSTACLES = { size: 'too large', nesting: 'nested too deeply', syntax: undefined };
const MOST_SYMBOLS = 200;
const MOST_OTHER_FUNCTIONS = 50;

function fileAt({ current }: SessionState, path: string): ts.SourceFile {
  const codebase = codebaseOf(current);
  const text = codebase.text(path);
  if (text === undefined) throw new ArgumentError(`There is no file '${path}'.`);
  const fault = isSourcePath(path) ? whyUnreadable(path, text) : undefined;
  const obstacle = opacityOf(text) ?? (fault && OBSTACLES[fault.cause]);
  if (obstacle) throw new ArgumentError(`'${path}' cannot be read: it is ${obstacle}.`);
  const file = codebase.syntax(path);
  if (!file) throw new ArgumentError(`'${path}' is neither TypeScript nor JavaScript.`);
  return file;
}

/** The `count` best, in their own order. */
function best<Item>(items: readonly Item[], count: number, scoreOf: (item: Item) => number): Item[] {
  const kept = new Set(items.toSorted((a, b) => scoreOf(b) - scoreOf(a)).slice(0, count));
  return items.filter((item) => kept.has(item));
}

function isPublic(name: string, nodes: readonly ts.Node[], published: ReadonlySet<string>): boolean {
  const isOpenMember = (node: ts.Node): boolean =>
    !ts.isModuleBlock(node.parent) &&
    !ts.isVariableDeclaration(node) &&
    !hasModifier(node, ts.SyntaxKind.PrivateKeyword);
  const owner = /^(.+)\.(?!#)[^.]+$/.exec(name)?.[1];
  return published.has(name) || (owner !== undefined && published.has(owner) && nodes.some(isOpenMember));
}

function linesOf(nodes: readonly ts.Node[]): { line: number; endLine: number } {
  const positions = nodes.map((node) => positionOf(node));
  const line = positions[0]?.line ?? 1;
  return { line, endLine: positions.at(-1)?.endLine ?? line };
}

function sourceOf(file: ts.SourceFile, path: string, symbol: string): string {
  const nodes = findSymbol(file, symbol);
  if (nodes.length === 0)
    throw new ArgumentError(
      `'${path}' declares no '${symbol}'. Leave out \`symbol\` to list what it declares.`,
    );
  const whole = (node: ts.Node): ts.Node =>
    ts.isVariableDeclaration(node) || ts.isBindingElement(node)
      ? (ts.findAncestor(node, ts.isVariableStatement) ?? node)
      : node;
  return nodes.map((node) => file.text.slice(startWithDocs(whole(node)), whole(node).end)).join('\n');
}

/** @internal */
export function symbolsIn(state: SessionState, path: string, symbol: string | undefined): FileSymbols {
  const file = fileAt(state, path);
  const source = symbol === undefined ? undefined : sourceOf(file, path, symbol);
  const wanted = symbol === undefined ? '' : `${parseSymbol(symbol).name}.`;
  // A function's name may have `get` or `static` in front.
  const isWanted = (name: string): boolean => `${parseSymbol(name).name}.`.startsWith(wanted);

  const functions = new Map(listFunctions(file, path, state.policy).map((found) => [found.name, found]));
  // The fields of a table of data would crowd out the rest.
  const isData = ([name, nodes]: Entry): boolean =>
    nodes.every(({ parent }) => ts.isObjectLiteralExpression(parent)) && !functions.has(name);
  const entries = [...symbolsOf(file)].filter(
    (entry) => isWanted(entry[0]) && (wanted !== '' || !isData(entry)),
  );
  const others = [...functions.values()].filter(({ name }) => isWanted(name) && !symbolsOf(file).has(name));

  const codebase = codebaseOf(state.current);
  const side = { codebase, entryPaths: [path], checker: checkerOf(programOf(codebase, [path])) };
  const published = new Set(publicSymbolsIn(state, path));
  const symbols = best(entries, MOST_SYMBOLS, ([name]) => -name.split('.').length).map(([name, nodes]) => ({
    name,
    ...linesOf(nodes),
    signature: signatureOf(side, nodes),
    public: isPublic(name, nodes, published),
    complexity: functions.get(name)?.complexity,
  }));
  const otherFunctions = best(others, MOST_OTHER_FUNCTIONS, ({ complexity }) => complexity).map(
    ({ name, line, complexity }) => ({ name, line, complexity }),
  );
  const exports = symbol === undefined ? file.statements.filter(ts.isExportDeclaration) : [];
  const exportStatements = exports.slice(0, MOST_SYMBOLS).map((node) => excerpt(node.getText(file), 600));
  return {
    path,
    complexityLimit: limitFor(state, path)?.max,
    symbols,
    otherFunctions,
    exportStatements,
    omitted:
      [entries, others, exports].flat().length - [symbols, otherFunctions, exportStatements].flat().length,
    source,
  };
}
