import { ts } from 'ts-morph';

/* What is used of configuration and module resolution beyond the compiler's declarations. */

export interface DirectoryEntries {
  readonly files: string[];
  readonly directories: string[];
}

/** How the compiler expands `include` and `exclude`. */
export const { matchFiles } = ts as unknown as {
  matchFiles: (
    directory: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    caseSensitive: boolean,
    currentDirectory: string,
    depth: number | undefined,
    entriesOf: (directory: string) => DirectoryEntries,
    realpath: (path: string) => string,
  ) => string[];
};

/** How the compiler reads `include` and `exclude`. */
export const { getFileMatcherPatterns } = ts as unknown as {
  getFileMatcherPatterns: (
    directory: string,
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    caseSensitive: boolean,
    currentDirectory: string,
  ) => { includeFilePatterns?: string[]; excludePattern?: string };
};

/** Whether a configuration names neither `files` nor `include`. */
export function hasDefaultInclude(options: ts.CompilerOptions): boolean {
  const { configFile } = options as { configFile?: { configFileSpecs?: { isDefaultIncludeSpec: boolean } } };
  return configFile?.configFileSpecs?.isDefaultIncludeSpec ?? false;
}

/** A resolution cache that keeps only package.json files: an answer from a cache would hide the paths it tried. */
export function manifestCache(root: string, options: ts.CompilerOptions): ts.ModuleResolutionCache {
  return Object.assign(
    ts.createModuleResolutionCache(root, (name) => name, options),
    {
      getFromDirectoryCache: () => undefined,
      getFromNonRelativeNameCache: () => undefined,
    },
  );
}
