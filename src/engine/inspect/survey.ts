import { isSourcePath, isTsconfigPath } from '../../files/paths.js';
import { patternsSetting } from '../../policy/attributes.js';
import { GENERATED_ATTRIBUTE, looksGenerated, USUALLY_GENERATED } from '../../policy/generated.js';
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

/** What a glob that starts above some folders matches inside them. */
function globInside(glob: string, [folder, ...rest]: readonly string[]): string[] {
  if (folder === undefined || /^\*\*(\/|$)/.test(glob)) return [glob];
  const [first = '', ...below] = glob.split('/');
  return below.length > 0 && matchesGlobs(folder, [first]) ? globInside(below.join('/'), rest) : [];
}

/** No verdict reads a .gitattributes above the root, since nothing judges an edit of it. */
function generatedByOuterAttributes({ tree, pathPrefix = '' }: ProjectState): string[] {
  const folders = pathPrefix.split('/').slice(0, -1);
  return folders.flatMap((_folder, index) => {
    const between = folders.slice(index);
    const text = tree.read(`${'../'.repeat(between.length)}.gitattributes`) ?? '';
    return patternsSetting(text, GENERATED_ATTRIBUTE).flatMap((glob) => globInside(glob, between));
  });
}

export function survey(project: ProjectState): Survey {
  const { tree } = project;
  const codebase = codebaseOf(tree);
  const sources = tree.paths().filter(isSourcePath);
  const globs = [...new Set([...USUALLY_GENERATED, ...generatedByOuterAttributes(project)])].filter((glob) =>
    sources.some((path) => matchesGlobs(path, [glob])),
  );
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
