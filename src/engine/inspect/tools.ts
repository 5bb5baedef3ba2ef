import { posix } from 'node:path';
import { isInside, joinPath, lookupFolders } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Policy } from '../../policy/schema.js';
import { GENERATORS } from '../../project/tools/generators.js';
import {
  dependenciesOf,
  packageAt,
  type WorkspacePackage,
  workspacePackages,
} from '../../project/workspaces.js';
import { objectIn, textsIn } from '../../support/record.js';

type Tools = NonNullable<Policy['run']>;

const LINTERS = [
  { name: 'eslint', dependency: 'eslint', settings: /(^|\/)(eslint\.config\.|\.eslintrc)/ },
  { name: 'biome', dependency: '@biomejs/biome', settings: /(^|\/)biome\.jsonc?$/ },
  { name: 'oxlint', dependency: 'oxlint', settings: /./ },
] as const;

/** `next typegen` came with Next.js 15.5. */
function hasTypegen(tree: Tree, { manifestPath, manifest }: WorkspacePackage): boolean {
  const [installed] = lookupFolders(tree.root, manifestPath).flatMap(
    (folder) => packageAt(tree, joinPath(folder, 'node_modules/next')) ?? [],
  );
  const version = installed?.manifest.version ?? objectIn(manifest.dependencies).next;
  const [major = 0, minor = 0] = /(\d+)\.?(\d*)/.exec(String(version))?.slice(1).map(Number) ?? [];
  return major > 15 || (major === 15 && minor >= 5);
}

function prepareCommandsIn(tree: Tree, member: WorkspacePackage): string[] {
  const { directory, manifest } = member;
  const has = (name: RegExp): boolean =>
    tree
      .paths()
      .some((path) => isInside(path, directory) && name.test(posix.relative(`/${directory}`, `/${path}`)));
  const usable = GENERATORS.filter(
    ({ dependency, evidence }) =>
      dependenciesOf(manifest).includes(dependency) &&
      has(evidence) &&
      (dependency !== 'next' || hasTypegen(tree, member)),
  );
  // A folder's name goes into a shell command.
  if (!/^(\w[\w./@-]*)?$/.test(directory)) return [];
  return usable.map(({ command }) => (directory === '' ? command : `cd ${directory} && ${command}`));
}

/** The `run` section for what a project has. */
export function proposedTools(tree: Tree): Tools {
  const members = workspacePackages(tree);
  const dependencies = new Set(members.flatMap(({ manifest }) => dependenciesOf(manifest)));
  const scripts = members.flatMap(({ manifest }) => textsIn(manifest.scripts)).join('\n');
  const scriptedFirst = <Tool extends { name: string }>(tools: readonly Tool[]): Tool | undefined =>
    tools.find(({ name }) => new RegExp(`\\b${name}\\b`).test(scripts)) ?? tools[0];

  const commands = members.flatMap((member) => prepareCommandsIn(tree, member));
  const linters = LINTERS.filter(
    ({ dependency, settings }) =>
      dependencies.has(dependency) && tree.paths().some((path) => settings.test(path)),
  );
  // The CI recipe installs no browser.
  const needsBrowser = [...dependencies].some((name) => name.startsWith('@vitest/browser'));
  const runners = (['vitest', 'jest'] as const)
    .filter((name) => dependencies.has(name) && !(name === 'vitest' && needsBrowser))
    .map((name) => ({ name }));
  return {
    prepare: commands.length > 1 ? commands : commands[0],
    lint: scriptedFirst(linters)?.name,
    tests:
      scriptedFirst(runners)?.name ??
      (/\b(node|tsx)\b[^&|;\n]* --test(\s|$)/.test(scripts) ? 'node' : undefined),
  };
}
