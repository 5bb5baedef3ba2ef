import { absolutePath, isInstalledPath, relativePath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { treeHost } from '../../project/tree-host.js';
import type { Tsconfig } from '../../project/tsconfig.js';
import { gateCache } from '../../support/cache.js';
import { remember } from '../../support/memo.js';
import { ts } from '../../syntax/ts.js';
import { installedAt } from '../installed/package.js';
import type { Compiled, Transform } from './transform.js';

type WriteFile = (fileName: string, text: string) => void;

interface ParserError {
  readonly message: string;
  readonly loc?: Record<'start' | 'end', { readonly offset: number }>;
}

interface Descriptor {
  readonly template?: { readonly startTagEnd: number; readonly errors: readonly ParserError[] };
}

interface VirtualCode {
  readonly snapshot: ts.IScriptSnapshot;
  readonly mappings: unknown;
  readonly vueSfc?: { readonly errors: readonly ParserError[] };
  readonly sfc?: Descriptor;
  readonly ir?: Descriptor;
}

/** What is used of `@vue/language-core`, from version 2.1 on. */
interface LanguageCore {
  createParsedCommandLine(compiler: typeof ts, host: object, configFile: string): { vueOptions: object };
  /** In versions 3.0 and 3.1. Earlier ones write through the host, and later ones ship the file. */
  writeGlobalTypes?(options: object, write: WriteFile): void;
  createVueLanguagePlugin(
    compiler: typeof ts,
    options: ts.CompilerOptions,
    vueOptions: object,
    asFileName: (id: string) => string,
  ): {
    createVirtualCode(fileName: string, language: 'vue', snapshot: ts.IScriptSnapshot): VirtualCode;
    typescript: { getServiceScript(root: VirtualCode): { code: VirtualCode; extension: string } };
  };
  defaultMapperFactory?(mappings: unknown): {
    toSourceRange(
      start: number,
      end: number,
      fallback: true,
      filter: (data: unknown) => boolean,
    ): Iterable<[number, number]>;
  };
  shouldReportDiagnostics(data: unknown, source: string, code: string): boolean;
}

const transforms = gateCache<Transform>(() => 0);

/** Reading a tsconfig runs the plugins that it names. Those among the project's files are code under review. */
function withInstalledPlugins({ tree, resolver }: Codebase, fileName: string, text: string): string {
  const { config } = /vueCompilerOptions|\\u/.test(text) ? ts.parseConfigFileTextToJson(fileName, text) : {};
  const options = (config as { vueCompilerOptions?: { plugins?: unknown } } | undefined)?.vueCompilerOptions;
  if (!options?.plugins) return text;
  const path = relativePath(tree.root, fileName);
  options.plugins = [options.plugins].flat().filter((plugin) => {
    const name = (plugin as { name?: unknown } | null)?.name ?? plugin;
    const file = typeof name === 'string' ? resolver.resolveImplementation(path, name, 'require') : undefined;
    return file !== undefined && isInstalledPath(tree.realPath(file)) && !tree.paths().includes(file);
  });
  return JSON.stringify(config);
}

function faultsIn({ vueSfc, sfc, ir = sfc }: VirtualCode): Compiled['faults'] {
  // The template's own pass finds more, but its places count from the template.
  const errors = [
    ...(vueSfc?.errors ?? []).map((error) => ({ error, from: 0 })),
    ...(ir?.template?.errors ?? []).map((error) => ({ error, from: ir?.template?.startTagEnd ?? 0 })),
  ];
  return errors.flatMap(({ error: { message, loc }, from }) =>
    loc ? { message, start: from + loc.start.offset, end: from + loc.end.offset } : [],
  );
}

/** The transform of the project's own vue-tsc. Undefined if it has none, or one older than 2.1. */
export function vueTransform(codebase: Codebase, config: Tsconfig & { path: string }): Transform | undefined {
  const { tree } = codebase;
  const tool =
    installedAt(tree, config.path, 'vue-tsc') ?? installedAt(tree, config.path, '@vue/language-core');
  const core = tool?.require<LanguageCore>('@vue/language-core');
  const mapperOf = core?.defaultMapperFactory?.bind(core);
  if (!tool || !core || !mapperOf) return undefined;

  const support = new Map<string, string>();
  const writeFile: WriteFile = (fileName, text) => void support.set(relativePath(tree.root, fileName), text);
  const readFile = (fileName: string): string | undefined => {
    const text = treeHost(tree).readFile(fileName);
    return text && withInstalledPlugins(codebase, fileName, text);
  };
  const host = { ...treeHost(tree), readFile, writeFile };
  const { vueOptions } = core.createParsedCommandLine(ts, host, absolutePath(tree.root, config.path));
  const key = JSON.stringify([tool.folder, tool.version, config.path, config.options, vueOptions]);
  return remember(transforms(), key, () => {
    core.writeGlobalTypes?.(vueOptions, writeFile);
    const plugin = core.createVueLanguagePlugin(ts, config.options, vueOptions, (id) => id);
    const compile = (path: string, text: string): Compiled => {
      const root = plugin.createVirtualCode(
        absolutePath(tree.root, path),
        'vue',
        ts.ScriptSnapshot.fromString(text),
      );
      const { code, extension } = plugin.typescript.getServiceScript(root);
      const mapper = mapperOf(code.mappings);
      return {
        text: code.snapshot.getText(0, code.snapshot.getLength()),
        extension: extension.slice(1),
        faults: faultsIn(root),
        locate(error) {
          const isReported = (data: unknown): boolean =>
            core.shouldReportDiagnostics(data, 'ts', String(error.code));
          const [range] = mapper.toSourceRange(error.start, error.end, true, isReported);
          return range && { start: range[0], end: range[1] };
        },
      };
    };
    return { key, support, compile };
  });
}
