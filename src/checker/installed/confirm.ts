import {
  absolutePath,
  directoryOf,
  isDeclarationPath,
  isInstalledPath,
  isOwn,
  isSourcePath,
  relativePath,
} from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { isRelative } from '../../project/resolver.js';
import { treeHost } from '../../project/tree-host.js';
import { withMembersLinked } from '../../project/workspaces.js';
import { gateCache } from '../../support/cache.js';
import { groupBy } from '../../support/collections.js';
import { remember } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { attemptWithin } from '../../support/time-limit.js';
import type { ts } from '../../syntax/ts.js';
import type { CompilerProject } from '../native/projects.js';
import type { ProjectError } from '../native/side.js';
import { olderCompilerAt } from './libraries.js';

type Compiler = typeof ts;

/** Names, modules and counts that are missing or unused, on which versions agree. A refactor's steps are full of them. */
const SAME_IN_EVERY_VERSION = new Set([2304, 2552, 2554, 2555, 2834, 2835, 6133, 6192, 6196]);
/** A module or its export is missing. Versions agree on that too, but may read an installed package differently. */
const MISSING_IMPORT = new Set([2305, 2307, 2459, 2724]);
/** `JSDocParsingMode.ParseForTypeErrors`, as tsc has it. Versions before 5.3 ignore the setting. */
const PARSE_FOR_TYPE_ERRORS = 2;
/** What a bound syntax tree takes for each character of its text. */
const BYTES_PER_CHARACTER = 20;

const parsedFiles = gateCache<ts.SourceFile>(({ text }) => BYTES_PER_CHARACTER * text.length);

function hostFor(compiler: Compiler, codebase: Codebase, options: ts.CompilerOptions): ts.CompilerHost {
  const { tree, resolver } = codebase;
  const files = treeHost(tree);
  const cache = compiler.createModuleResolutionCache(tree.root, (name) => name, options);
  const settings = digest(JSON.stringify(options));
  const host: ts.CompilerHost = {
    ...compiler.createCompilerHost(options),
    ...files,
    jsDocParsingMode: PARSE_FOR_TYPE_ERRORS,
    readDirectory: undefined,
    getCurrentDirectory: () => tree.root,
    useCaseSensitiveFileNames: () => true,
    getCanonicalFileName: (name) => name,
    getSourceFile(fileName, language) {
      const text = files.readFile(fileName);
      if (text === undefined) return undefined;
      // Declarations are most of a program, and read the same under any options, so a workspace's projects share them.
      const format = (language as ts.CreateSourceFileOptions).impliedNodeFormat;
      const key = `${compiler.version} ${isDeclarationPath(fileName) ? '' : settings} ${format} ${fileName}`;
      const known = parsedFiles().get(key);
      if (known?.text === text) return known;
      const file = compiler.createSourceFile(fileName, text, language);
      parsedFiles().set(key, file);
      return file;
    },
    // As for the native compiler, a workspace package leads to its source, whose aliases are its own.
    resolveModuleNameLiterals: (literals, importer, _reference, _options, file) =>
      literals.map((literal) => {
        const from = relativePath(tree.root, importer);
        const source =
          isOwn(from) && !isRelative(literal.text) ? resolver.resolve(from, literal.text) : undefined;
        if (isOwn(source) && isSourcePath(source) && (options.allowJs || /tsx?$/.test(source))) {
          const extension = /\.d\.([^./]+\.)?ts$/.test(source)
            ? '.d.ts'
            : (/(\.d)?\.\w+$/.exec(source)?.[0] ?? '');
          return { resolvedModule: { resolvedFileName: absolutePath(tree.root, source), extension } };
        }
        const mode = compiler.getModeForUsageLocation(file, literal, options);
        return compiler.resolveModuleName(literal.text, importer, options, files, cache, undefined, mode);
      }),
  };
  return host;
}

function programOf(
  compiler: Compiler,
  codebase: Codebase,
  configPath: string,
  roots: readonly string[],
): ts.Program {
  const { tree } = codebase;
  const configHost = { ...treeHost(withMembersLinked(tree)), readDirectory: () => [] };
  const fileName = absolutePath(tree.root, configPath);
  const source = compiler.readJsonConfigFile(fileName, (name) => configHost.readFile(name));
  const parsed = compiler.parseJsonSourceFileConfigFileContent(
    source,
    configHost,
    directoryOf(fileName),
    undefined,
    fileName,
  );
  const options = { ...parsed.options, noEmit: true, allowArbitraryExtensions: true };
  const host = hostFor(compiler, codebase, options);
  return compiler.createProgram(
    roots.map((path) => absolutePath(tree.root, path)),
    options,
    host,
  );
}

/** Undefined for a file that the program lacks. Throws if the compiler gives no answer in time. */
function errorsIn(program: ts.Program, path: string, seconds: number): ts.Diagnostic[] | undefined {
  const file = program.getSourceFile(absolutePath(program.getCurrentDirectory(), path));
  if (!file) return undefined;
  const { declaration, composite } = program.getCompilerOptions();
  // This binds the syntax trees, which outlive the program and so must not be left half done.
  program.getTypeChecker();
  const answer = attemptWithin(seconds * 1000, () => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
    ...((declaration ?? composite) ? program.getDeclarationDiagnostics(file) : []),
  ]);
  if (!answer)
    throw new Error(`the project's TypeScript gave no answer on ${path} within ${seconds} seconds.`);
  return answer.result;
}

function mayDependOnVersion({ resolver }: Codebase, { code, message, path }: ProjectError): boolean {
  if (!MISSING_IMPORT.has(code)) return !SAME_IN_EVERY_VERSION.has(code);
  const [, specifier = ''] = /'"?([^'"]*)/.exec(message) ?? [];
  return isInstalledPath(resolver.resolve(path, specifier) ?? '');
}

/** Versions differ in which part of an expression they underline, and in the code that they pick. */
function isConfirmed(
  error: ProjectError,
  theirs: readonly ts.Diagnostic[],
  ours: readonly ProjectError[],
): boolean {
  const meets = (found: ProjectError, { file, start = 0, length = 0 }: ts.Diagnostic): boolean =>
    (start <= found.end && found.start <= start + length) ||
    file?.getLineAndCharacterOfPosition(start).line === found.position.line - 1;
  return theirs.some((other) => meets(error, other) || !ours.some((found) => meets(found, other)));
}

/**
 * The errors among `fresh` that the project's own compiler does not have. `all` are those of the native compiler on
 * the same side, and `rootsOf` gives the files of its programs.
 */
export function refutedAmong(
  codebase: Codebase,
  fresh: readonly ProjectError[],
  all: readonly ProjectError[],
  rootsOf: (project: CompilerProject) => readonly string[],
  patienceSeconds: number,
): ProjectError[] {
  const { tree } = codebase;
  const doubtful = fresh.filter((error) => isSourcePath(error.path) && mayDependOnVersion(codebase, error));
  const oursByPath = groupBy(all, ({ path }) => path);
  return [...groupBy(doubtful, ({ project }) => project)].flatMap(([project, errors]) => {
    const configPath = project.config.path;
    const installed = configPath === undefined ? undefined : olderCompilerAt(tree, configPath);
    if (configPath === undefined || !installed) return [];
    const program = programOf(
      installed.require<Compiler>('./lib/typescript.js'),
      codebase,
      configPath,
      rootsOf(project),
    );
    const theirsByPath = new Map<string, readonly ts.Diagnostic[] | undefined>();
    return errors.filter((error) => {
      const theirs = remember(theirsByPath, error.path, () => errorsIn(program, error.path, patienceSeconds));
      return theirs !== undefined && !isConfirmed(error, theirs, oursByPath.get(error.path) ?? []);
    });
  });
}
