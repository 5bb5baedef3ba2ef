import { readFileSync } from 'node:fs';
import type * as TraceMapping from '@jridgewell/trace-mapping';
import type * as Svelte2tsx from 'svelte2tsx';
import { absolutePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { messageOf } from '../../support/errors.js';
import { distFile } from '../../support/installation.js';
import { lazyLibrary } from '../../support/lazy.js';
import { once } from '../../support/memo.js';
import { blocksOf, isWithin, type Span } from '../../syntax/components/blocks.js';
import { ts } from '../../syntax/ts.js';
import { installedAt } from '../installed/package.js';
import type { Compiled, RawError, Transform } from './transform.js';

/** svelte-check keeps its copy of svelte2tsx to itself, so the build bundles one. The parser is the project's. */
const tools = lazyLibrary<typeof Svelte2tsx & typeof TraceMapping>(distFile('svelte/tools.cjs'));

const IGNORE_START = '/*Ωignore_startΩ*/';
const IGNORE_END = '/*Ωignore_endΩ*/';
/** `$:` is an unused label, and its dependencies are listed with commas. */
const REACTIVE_SYNTAX = new Set([7028, 2695]);
/** An element may have two handlers for one event. */
const DUPLICATE_NAME = new Set([1117, 2300]);
const USED_BEFORE_ASSIGNED = 2454;
const CHECK_DIRECTIVE = /^\s*(?:\/\/.*\s*)*?(\/\/\s*@ts-(?:no)?check)\b/;

const KIT_FILES = {
  serverHooksPath: 'src/hooks.server',
  clientHooksPath: 'src/hooks.client',
  universalHooksPath: 'src/hooks',
  paramsPath: 'src/params',
};
const KIT_NAME = /(^|\/)(\+(page|layout|server)[^/]*|src\/hooks[^/]*(\/index)?|src\/params\/[^/]+)\.[jt]s$/;

function isInIgnoredCode(code: string, { start }: Span): boolean {
  return code.lastIndexOf(IGNORE_START, start) > code.lastIndexOf(IGNORE_END, start);
}

/** From an offset in the compiled code to one in the component. */
function offsetMapper(
  source: string,
  { code, map }: Svelte2tsx.SvelteCompiledToTsx,
): (offset: number) => number | undefined {
  const { TraceMap, originalPositionFor } = tools();
  const lineStarts = (text: string): number[] => [
    0,
    ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  const [trace, written, compiled] = [
    new TraceMap({ ...map, version: 3 }),
    lineStarts(source),
    lineStarts(code),
  ];
  return (offset) => {
    const line = compiled.findLastIndex((start) => start <= offset);
    if (line < 0) return undefined;
    const found = originalPositionFor(trace, { line: line + 1, column: offset - (compiled[line] ?? 0) });
    return found.line === null ? undefined : (written[found.line - 1] ?? 0) + found.column;
  };
}

function compile(source: string, options: Svelte2tsx.Svelte2TsxOptions, references: string): Compiled {
  const { scripts, markup } = blocksOf('.svelte', source);
  const isTsFile = scripts.some(({ attributes }) =>
    /^(text\/)?(ts|typescript)$/.test(attributes.get('lang') ?? attributes.get('type') ?? ''),
  );
  const extension = isTsFile ? 'ts' : 'js';
  let result: Svelte2tsx.SvelteCompiledToTsx;
  try {
    result = tools().svelte2tsx(source, { ...options, isTsFile, emitJsDoc: true });
  } catch (error) {
    const { position: [start = 0, end = start] = [] } = error as { position?: number[] };
    const faults = [{ start, end, message: messageOf(error).replace(/\nhttps:.*/, '') }];
    return { text: 'export default JSON.parse("");', extension, faults, locate: () => undefined };
  }
  const { code, exportedNames } = result;
  const directive = scripts.flatMap(
    ({ start, end }) => CHECK_DIRECTIVE.exec(source.slice(start, end))?.[1] ?? [],
  );
  const header = `${directive[0] ?? ''}\n${references}`;
  const mapper = once(() => offsetMapper(source, result));
  const isNoFault = (error: RawError, { start, end }: Span): boolean =>
    REACTIVE_SYNTAX.has(error.code) ||
    (error.code === USED_BEFORE_ASSIGNED && exportedNames.has(source.slice(start, end))) ||
    (!isWithin(scripts, start) && (DUPLICATE_NAME.has(error.code) || /<template lang="pug"/.test(markup)));
  return {
    text: header + code,
    extension,
    faults: [],
    locate(error) {
      const inCode = { start: error.start - header.length, end: error.end - header.length };
      const [start, end] = [mapper()(inCode.start), mapper()(inCode.end)];
      if (start === undefined || end === undefined || isInIgnoredCode(code, inCode)) return undefined;
      const span = { start: Math.min(start, end), end: Math.max(start, end) };
      return isNoFault(error, span) ? undefined : span;
    },
  };
}

/** Undefined if Svelte is not installed, or older than 4. */
export function svelteTransform(tree: Tree, configPath: string): Transform | undefined {
  const svelte = installedAt(tree, configPath, 'svelte');
  if (!svelte || !tree.isFile(`${svelte.folder}/svelte-html.d.ts`)) return undefined;
  const { folder, version } = svelte;
  const shims = ['svelte-shims-v4.d.ts', 'svelte-native-jsx.d.ts'];
  const support = new Map(
    shims.map((name) => [`${folder}/${name}`, readFileSync(distFile(`svelte/${name}`), 'utf8')]),
  );
  const references = [...support.keys(), `${folder}/svelte-html.d.ts`]
    .map((path) => `/// <reference path="${absolutePath(tree.root, path)}" />\n`)
    .join('');
  // Svelte declares every `*.svelte`, which would hide an import of a component that is gone.
  const types = `${folder}/types/index.d.ts`;
  support.set(
    types,
    (tree.read(types) ?? '').replace("declare module '*.svelte'", "declare module '*.svelte.none'"),
  );
  const { parse } = svelte.require<Pick<Svelte2tsx.Svelte2TsxOptions, 'parse'>>('svelte/compiler');
  const { root } = tree;
  return {
    key: `${folder} ${version}`,
    support,
    compile: (path, text) =>
      compile(text, { filename: absolutePath(root, path), parse, version }, references),
  };
}

/** Whether SvelteKit may give types to what a script exports. */
export function mayBeKitFile(path: string): boolean {
  return KIT_NAME.test(path);
}

/** Writes the types that svelte-check gives to untyped handlers. */
export const KIT_TRANSFORM: Transform = {
  key: 'kit',
  support: new Map(),
  compile(path, text) {
    const { upsertKitFile, toOriginalPos } = tools().internalHelpers;
    const file = (): ts.SourceFile => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    const { text: typed = text, addedCode = [] } =
      upsertKitFile(ts as never, path, KIT_FILES, file as never) ?? {};
    return {
      text: typed,
      extension: path.slice(-2),
      faults: [],
      locate: ({ start, end }) => ({
        start: toOriginalPos(start, addedCode).pos,
        end: toOriginalPos(end, addedCode).pos,
      }),
    };
  },
};
