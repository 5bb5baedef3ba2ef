import { perObject } from '../../support/memo.js';
import type { Codebase } from '../../project/codebase.js';
import { programFiles, typedFileAt } from './program-files.js';
import { pathOf } from '../../syntax/parse.js';
import { unresolvedOriginOf, placeholderOrigin } from './placeholders.js';
import { ts } from '../../syntax/ts.js';

/** Programs share bound files, so whatever the binder reads is fixed. Consumers are taken to be strict. */
const FIXED_OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  experimentalDecorators: true,
  noEmit: true,
  noLib: true,
  noResolve: true,
  skipLibCheck: true,
  stableTypeOrdering: true,
  types: [],
};

type ModuleLookup = (importer: ts.SourceFile, literal: ts.StringLiteralLike) => ts.SourceFile | undefined;

function createProgram(
  files: readonly ts.SourceFile[],
  options: ts.CompilerOptions,
  lookUp: ModuleLookup,
): ts.Program {
  const byName = new Map(files.map((file) => [file.fileName, file]));
  const host: ts.CompilerHost = {
    getSourceFile: (name) => byName.get(name),
    fileExists: (name) => byName.has(name),
    readFile: () => undefined,
    writeFile: () => undefined,
    getDefaultLibFileName: () => '/lib/lib.d.ts',
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    resolveModuleNameLiterals: (literals, _name, _reference, _options, importer) =>
      literals.map((literal) => {
        const file = lookUp(importer, literal);
        const extension = file && (/(\.d)?\.\w+$/.exec(file.fileName)?.[0] ?? '');
        return { resolvedModule: file && { resolvedFileName: file.fileName, extension: extension ?? '' } };
      }),
  };
  return ts.createProgram([...byName.keys()], { ...options, ...FIXED_OPTIONS }, host);
}

export function singleFileProgram(file: ts.SourceFile): ts.Program {
  return createProgram([file], {}, () => undefined);
}

export interface ProgramOptions {
  /** Only declarations will be asked about, so what annotated bodies use need not be loaded. */
  readonly declarationsOnly?: boolean;
  /** Leave what cannot be resolved as `any`, as an ordinary compiler run does. */
  readonly withoutPlaceholders?: boolean;
}

/** A program of the given files and all that they lead to, under the first one's tsconfig. */
export function programOf(
  codebase: Codebase,
  roots: readonly string[],
  { declarationsOnly = false, withoutPlaceholders = false }: ProgramOptions = {},
): ts.Program {
  const { files: all, placeholders } = programFiles(codebase, roots, !declarationsOnly);
  const files = withoutPlaceholders ? all.filter((file) => placeholderOrigin(file) === undefined) : all;
  const { exactOptionalPropertyTypes, noUncheckedIndexedAccess } = codebase.resolver.tsconfigs.governing(
    roots[0] ?? '',
  ).options;
  const targetsIn = perObject((importer: ts.SourceFile) => {
    const sites = codebase.imports(pathOf(importer) ?? '');
    return new Map(sites.map(({ literal, resolved }) => [literal, resolved]));
  });
  return createProgram(
    files,
    { exactOptionalPropertyTypes, noUncheckedIndexedAccess },
    (importer, literal) => {
      const path = pathOf(importer) ?? '';
      // The name of an augmented module is no import.
      const resolved = targetsIn(importer).get(literal) ?? codebase.resolver.resolve(path, literal.text);
      return (
        typedFileAt(codebase, resolved) ??
        (withoutPlaceholders ? undefined : placeholders.get(unresolvedOriginOf(path, literal.text)))
      );
    },
  );
}
