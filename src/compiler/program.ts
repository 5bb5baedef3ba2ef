import { directoryOf, isDeclarationPath, isInstalledPath, joinPath } from '../tree/paths.js';
import type { Codebase } from './codebase.js';
import { pathOf, standardLibrary } from './project.js';
import { ts } from './ts.js';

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

/** A program of the given files and all that they lead to, under the first one's tsconfig. */
export function programOf(codebase: Codebase, roots: readonly string[]): ts.Program {
  const { options } = codebase.resolver.tsconfigs.governing(roots[0] ?? '');
  const files = filesReachedFrom(codebase, roots);
  const libraries = standardLibraries(options.lib ?? ['lib.esnext.d.ts'], files);
  const { exactOptionalPropertyTypes, noUncheckedIndexedAccess } = options;
  return createProgram(
    [...libraries, ...files],
    { exactOptionalPropertyTypes, noUncheckedIndexedAccess },
    (importer, literal) => {
      const path = pathOf(importer) ?? '';
      const site = codebase.imports(path).find((candidate) => candidate.literal === literal);
      const resolved = site ? site.resolved : codebase.resolver.resolve(path, literal.text);
      return resolved === undefined ? undefined : codebase.syntax(resolved);
    },
  );
}

function filesReachedFrom(codebase: Codebase, roots: readonly string[]): ts.SourceFile[] {
  const paths = new Set(roots);
  const files: ts.SourceFile[] = [];
  for (const path of paths) {
    const file = isInstalledPath(path) && !isDeclarationPath(path) ? undefined : codebase.syntax(path);
    if (!file) continue;
    files.push(file);
    for (const { resolved } of codebase.imports(path)) if (resolved !== undefined) paths.add(resolved);
    for (const { fileName } of file.referencedFiles) paths.add(joinPath(directoryOf(path), fileName));
  }
  return files;
}

function standardLibraries(configured: readonly string[], files: readonly ts.SourceFile[]): ts.SourceFile[] {
  const referencedBy = (file: ts.SourceFile): string[] =>
    file.libReferenceDirectives.map(({ fileName }) => `lib.${fileName.toLowerCase()}.d.ts`);
  const names = new Set([...configured, ...files.flatMap(referencedBy)]);
  const libraries: ts.SourceFile[] = [];
  for (const name of names) {
    const library = standardLibrary(name);
    if (!library) continue;
    libraries.push(library);
    for (const referenced of referencedBy(library)) names.add(referenced);
  }
  return libraries;
}
