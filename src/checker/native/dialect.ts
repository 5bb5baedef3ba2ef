import { directoryOf, joinPath, lookupFolders } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { declaredRanges, packageAt } from '../../project/workspaces.js';
import { ts } from '../../syntax/ts.js';

type Overrides = Record<string, unknown>;

const { ModuleKind, ModuleResolutionKind, ScriptTarget } = ts;

/** With nothing to go by, each option gets the default that raises fewest errors: the old strictness, the new target. */
const UNKNOWN_VERSION = 0;
/** As numbers, because the enums' members for them are deprecated. */
const ES5 = 1;
const CLASSIC_AND_NODE10: readonly number[] = [1, 2];
const NONE_AMD_AND_UMD: readonly number[] = [0, 2, 3];
const SYSTEM = 4;

/** The version of TypeScript, such as 5.4, that the package around a file declares or has installed. */
export function versionAt(tree: Tree, path: string): number {
  for (const folder of lookupFolders(tree.root, path)) {
    const manifest = packageAt(tree, folder)?.manifest ?? {};
    const declared = declaredRanges(manifest, 'typescript').map(({ range }) => range);
    const installed = packageAt(tree, joinPath(folder, 'node_modules/typescript'))?.manifest.version;
    const version = [installed, ...declared]
      .map((range) => /^[\^~>=v ]*(\d+(\.\d)?)/.exec(String(range))?.[1])
      .find(Boolean);
    if (version) return Number(version);
  }
  return UNKNOWN_VERSION;
}

/** What to set so that TypeScript 7 reads a configuration as the given version does. Null unsets. */
export function translate(options: ts.CompilerOptions, version: number): Overrides {
  const { target, module } = version < 6 && version !== UNKNOWN_VERSION ? oldDefaults(options) : options;
  return {
    baseUrl: null,
    outFile: null,
    downlevelIteration: null,
    alwaysStrict: null,
    esModuleInterop: null,
    allowSyntheticDefaultImports: null,
    ...(version < 6 && {
      strict: options.strict ?? false,
      types: options.types ?? ['*'],
      noUncheckedSideEffectImports: options.noUncheckedSideEffectImports ?? false,
      libReplacement: options.libReplacement ?? true,
    }),
    ...(version < 5.6 && { strictBuiltinIteratorReturn: options.strictBuiltinIteratorReturn ?? false }),
    ...(target !== undefined &&
      target !== options.target && { target: ScriptTarget[target]?.replace('Latest', 'ESNext') }),
    ...(target !== undefined && (target as number) <= ES5 && { target: 'es2015' }),
    ...translateModules(options, module, version),
  };
}

function oldDefaults({ target, module }: ts.CompilerOptions): ts.CompilerOptions {
  const isNode = module !== undefined && module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext;
  const nodeTarget = module === ModuleKind.NodeNext ? ScriptTarget.ESNext : ScriptTarget.ES2022;
  const effective = target ?? (isNode ? nodeTarget : ES5);
  return {
    target: effective,
    module: module ?? ((effective as number) <= ES5 ? ModuleKind.CommonJS : ModuleKind.ES2015),
  };
}

function translateModules(
  options: ts.CompilerOptions,
  module: number | undefined,
  version: number,
): Overrides {
  const { moduleResolution, resolveJsonModule = false } = options;
  const isLegacy =
    moduleResolution === undefined
      ? version < 6 &&
        (module ?? Infinity) <= (version === UNKNOWN_VERSION ? ModuleKind.CommonJS : ModuleKind.ESNext)
      : CLASSIC_AND_NODE10.includes(moduleResolution);
  const followsNode = [ModuleResolutionKind.Node16, ModuleResolutionKind.NodeNext].some(
    (kind) => kind === moduleResolution,
  );
  return {
    ...(module !== undefined &&
      options.module === undefined &&
      !followsNode && { module: ModuleKind[module] }),
    ...(NONE_AMD_AND_UMD.includes(module ?? -1) && { module: 'commonjs' }),
    ...(module === SYSTEM && { module: 'esnext' }),
    ...(isLegacy && {
      moduleResolution: 'bundler',
      resolvePackageJsonExports: false,
      resolvePackageJsonImports: false,
      resolveJsonModule,
    }),
  };
}

/** `paths` with absolute targets, and `baseUrl` as its last resort. */
export function aliasesOf(options: ts.CompilerOptions): Record<string, string[]> {
  const { baseUrl, pathsBasePath, configFilePath } = options as Record<string, string | undefined>;
  const base = baseUrl ?? pathsBasePath ?? directoryOf(configFilePath ?? '');
  const absolute = (target: string): string =>
    /^([a-z]:)?\//i.test(target) ? target : joinPath(base, target);
  const aliases = Object.entries(options.paths ?? {}).map(([pattern, targets]): [string, string[]] => [
    pattern,
    (Array.isArray(targets) ? targets : []).filter((target) => typeof target === 'string').map(absolute),
  ]);
  return { ...(baseUrl !== undefined && { '*': [`${baseUrl}/*`] }), ...Object.fromEntries(aliases) };
}

const IMPLICIT_INDEX = [7015, 7017, 7052, 7053];
const EXCESS_PROPERTY = [2353, 2561];
/** `module X {}` and `import … assert`. */
const RETIRED_SYNTAX = [1540, 2880];
const UNKNOWN_OPTION = [5023, 5025];
const RETIRED_OPTION =
  /'(charset|importsNotUsedAsValues|keyofStringsOnly|noImplicitUseStrict|noStrictGenericChecks|out|preserveValueImports|suppress\w+Errors)'\./;
/** Points at the `import * as` whose namespace was called, as it can be without `esModuleInterop`. */
const NAMESPACE_IMPORT = 7038;

/** Whether only TypeScript 7 raises an error, where no option can stop it. */
export function isAnachronism(
  error: { readonly code: number; readonly message: string; readonly related: readonly { code: number }[] },
  options: ts.CompilerOptions,
  version: number,
): boolean {
  if (version >= 7) return false;
  const { code, message, related } = error;
  const { esModuleInterop, suppressImplicitAnyIndexErrors, suppressExcessPropertyErrors } =
    options as Overrides;
  const interop = esModuleInterop ?? (version >= 6 || (options.module ?? 0) >= ModuleKind.Node16);
  return (
    RETIRED_SYNTAX.includes(code) ||
    (UNKNOWN_OPTION.includes(code) && RETIRED_OPTION.test(message.replace(/ Did you mean.*/, ''))) ||
    (interop === false && related.some((note) => note.code === NAMESPACE_IMPORT)) ||
    (suppressImplicitAnyIndexErrors === true && IMPLICIT_INDEX.includes(code)) ||
    (suppressExcessPropertyErrors === true && EXCESS_PROPERTY.includes(code))
  );
}
