import { isSourcePath, isTsconfigPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { looksGenerated, USUALLY_GENERATED } from '../../policy/generated.js';
import { codebaseOf } from '../../project/codebase.js';
import { publishedEntries } from '../../project/entry-points.js';
import { matchesGlobs } from '../../support/globs.js';
import { excerpt } from '../../support/text.js';
import { MAX_SOURCE_CHARACTERS } from '../../syntax/readable.js';
import type { ProjectState } from '../project-state.js';
import { type Application, applicationIn } from './application.js';
import { proposedTools } from './tools.js';

/** What a first policy needs to know about a project. */
export interface Survey {
  /** What consumers can import. */
  readonly published: readonly string[];
  readonly generated: readonly string[];
  readonly application: Application;
  readonly cruiserConfig: string | undefined;
  readonly sourceFolders: readonly string[];
  readonly tools: ReturnType<typeof proposedTools>;
}

export function survey(tree: Tree): Survey {
  const codebase = codebaseOf(tree);
  const sources = tree.paths().filter(isSourcePath);
  const globs = USUALLY_GENERATED.filter((glob) => sources.some((path) => matchesGlobs(path, [glob])));
  const isMarked = (path: string): boolean => {
    const text = tree.read(path) ?? '';
    return text.length > MAX_SOURCE_CHARACTERS || looksGenerated(path, text);
  };
  const generated = [...globs, ...sources.filter((path) => !matchesGlobs(path, globs) && isMarked(path))];
  return {
    published: publishedEntries(codebase).map(({ specifier }) => specifier),
    generated,
    tools: proposedTools(tree),
    application: applicationIn(tree),
    cruiserConfig: tree.isDirectory('node_modules/dependency-cruiser')
      ? tree.paths().find((path) => /^\.dependency-cruiser\.([cm]?js|json)$/.test(path))
      : undefined,
    sourceFolders: [...new Set(sources.flatMap((path) => /^src\/([a-z][\w-]*)\//.exec(path)?.[1] ?? []))],
  };
}

/** What a person might take to be checked, and is not. */
export function idleRules({ tree, policy }: ProjectState): string[] {
  const off = Object.keys(policy.severity ?? {}).filter((rule) => policy.severity?.[rule] === 'off');
  const isPublic = policy.api?.entryPoints !== undefined || publishedEntries(codebaseOf(tree)).length > 0;
  const isTyped = tree.paths().some(isTsconfigPath);
  return [
    !isPublic && 'Nothing is published or listed in api.entryPoints, so no signature is guarded.',
    !isTyped && 'There is no tsconfig.json for the type check to follow.',
    policy.complexity?.max === undefined && 'complexity.max is not set, so complexity only warns.',
    off.length > 0 && `The policy turns off ${excerpt(off.join(', '), 400)}.`,
  ].filter((detail) => detail !== false);
}
