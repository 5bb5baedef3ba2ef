import { parseErrorsOf } from '../../checker/internals/syntax.js';
import { hasModifier } from '../nodes.js';
import { ts } from '../ts.js';
import { blank, blocksOf, isWithin } from './blocks.js';
import { interfaceOf } from './interface.js';
import type { ComponentLayout } from './layout.js';

/** A Vue or Svelte file as TypeScript, with each piece of code at the offset that it has in the file. */
export interface ComponentScript extends ComponentLayout {
  readonly text: string;
  readonly extension: 'ts' | 'tsx';
}

/** The markup's raw HTML reads as a call to one of these, which are short enough to fit in the directive's place. */
export const RAW_HTML_CALLS: ReadonlyMap<string, string> = new Map([
  ['$vue', 'v-html'],
  ['$raw', '{@html}'],
]);

const V_HTML = /(?<=\s)v-html\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const AT_HTML = /\{@html(?=\s)/g;
const BOUND_NAME = /\sbind:(?:\w+=["']?\{\s*([a-z_]\w*)\s*\}|([a-z_]\w*)(?=[\s/>]))/gi;
/** How many closing braces are tried as the end of one tag. */
const MOST_BRACES = 50;

type Piece = readonly [offset: number, code: string];

function parsed(code: string, extension: string = 'ts'): ts.SourceFile | undefined {
  const file = ts.createSourceFile(`/component.${extension}`, code, ts.ScriptTarget.Latest, true);
  return parseErrorsOf(file).length === 0 ? file : undefined;
}

/** Writes `;name(code)` over a directive that starts at `from`, and has its code at `start`. */
function callOf(name: string, from: number, start: number, code: string): Piece[] {
  if (!parsed(`(${code})`)) return [];
  return [
    [from, `;${name}(`],
    [start, `${code})`],
  ];
}

function vueRawHtml(markup: string): Piece[] {
  return [...markup.matchAll(V_HTML)].flatMap(({ index, 0: whole, 1: double, 2: single }) => {
    const code = double ?? single ?? '';
    return callOf('$vue', index, index + whole.length - code.length - 1, code);
  });
}

function svelteRawHtml(markup: string): Piece[] {
  let taken = 0;
  return [...markup.matchAll(AT_HTML)].flatMap(({ index, 0: opening }) => {
    const start = index + opening.length;
    let end = start < taken ? -1 : markup.indexOf('}', start);
    for (let tries = 0; end >= 0 && tries < MOST_BRACES; tries++, end = markup.indexOf('}', end + 1)) {
      const call = callOf('$raw', index, start, markup.slice(start, end));
      if (call.length === 0) continue;
      taken = end;
      return call;
    }
    return [];
  });
}

/** The pieces must not overlap. */
function overwrite(text: string, pieces: readonly Piece[]): string {
  let result = '';
  for (const [offset, code] of pieces.toSorted(([a], [b]) => a - b))
    result += text.slice(result.length, offset) + code;
  return result + text.slice(result.length);
}

function isExportedValue(statement: ts.Statement): boolean {
  return (
    (ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement)) &&
    hasModifier(statement, ts.SyntaxKind.ExportKeyword) &&
    !hasModifier(statement, ts.SyntaxKind.DefaultKeyword)
  );
}

/** What a Svelte instance exports is no export of its module, and `$: name = value` declares a variable. */
function asPlainScript(statement: ts.Statement): Piece[] {
  const start = statement.getStart();
  if (isExportedValue(statement)) return [[start, blank('export')]];
  const isDeclaring = /^[ \t]\$: \w+ = /.test(statement.getSourceFile().text.slice(start - 1, statement.end));
  return isDeclaring ? [[start - 1, 'var ']] : [];
}

/** The variables that a parent or a form control can set, whatever the script gives them. */
function setFromOutside(statements: readonly ts.Statement[], markup: string): string {
  const props = statements
    .filter(isExportedValue)
    .filter(ts.isVariableStatement)
    .filter(({ declarationList }) => !(declarationList.flags & ts.NodeFlags.Const))
    .flatMap(({ declarationList }) => declarationList.declarations.map(({ name }) => name.getText()));
  const bound = Array.from(markup.matchAll(BOUND_NAME), ([, value, name]) => value ?? name);
  return [...new Set([...props, ...bound])].map((name) => `\n;(${name} = $$props.${name});`).join('');
}

/** The component as a function, named after its file unless the code has that name in use. */
function defaultExport(path: string, code: string, signature: string): string {
  const stem = path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
  let name = stem.replace(/(?:^|[^a-z\d])+([a-z]?)/gi, (_, letter: string) => letter.toUpperCase());
  if (!/^[A-Z]/.test(name)) name = `Component${name}`;
  const words = new Set(code.match(/[\w$]+/g));
  while (words.has(name)) name += '_';
  return `\n;declare function ${name}${signature};\nexport default ${name};`;
}

export function scriptOf(path: string, source: string): ComponentScript {
  const isSvelte = path.endsWith('.svelte');
  const { scripts, markup } = blocksOf(path, source);
  const extension = scripts.some(({ attributes }) => attributes.get('lang')?.endsWith('sx')) ? 'tsx' : 'ts';
  const code = overwrite(blank(source), [
    ...scripts.map(({ start, end }): Piece => [start - 1, `;${source.slice(start, end)}`]),
    ...(isSvelte ? svelteRawHtml(markup) : vueRawHtml(markup)),
  ]);
  const layout = { length: source.length, interfaceAt: 0 };
  const file = parsed(code, extension);
  if (!file) return { ...layout, text: code, extension };

  const instance = scripts.filter(({ isPerInstance }) => isPerInstance);
  const statements = file.statements.filter((statement) => isWithin(instance, statement.getStart()));
  const generics = instance[0]?.attributes.get(isSvelte ? 'generics' : 'generic');
  const { signature, start } = interfaceOf(statements);
  const additions = [
    isSvelte ? setFromOutside(statements, markup) : '',
    file.statements.some(ts.isExportAssignment)
      ? ''
      : defaultExport(path, code, (generics ? `<${generics}>` : '') + signature),
  ];
  const text = overwrite(code, isSvelte ? statements.flatMap(asPlainScript) : []);
  return {
    ...layout,
    interfaceAt: start,
    text: text + additions.filter((added) => parsed(added)).join(''),
    extension,
  };
}
