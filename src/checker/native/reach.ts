import type { Change, FileChange } from '../../files/change.js';
import { isComponentPath, isInstalledPath, isScriptPath } from '../../files/paths.js';
import { codebasesOf } from '../../project/codebase.js';
import { componentBehind } from '../../project/extensions.js';
import { type Impact, impactOf } from '../../project/impact.js';
import { keepsForm } from '../../project/public-form.js';
import { STEERING_FIELDS } from '../../project/structure.js';
import { perObject } from '../../support/memo.js';
import { importSitesOf } from '../../syntax/imports.js';
import { hasModifier, walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { CompiledSide } from './side.js';
import { isCompilerInput } from './views.js';

function steeringOf(text: string): string {
  try {
    const manifest = JSON.parse(text) as Record<string, unknown>;
    const compiler = /"typescript"\s*:\s*"\D*(\d*)/.exec(text)?.[1];
    return JSON.stringify([compiler, ...STEERING_FIELDS.map((field) => manifest[field])]);
  } catch {
    return text;
  }
}

/** Whether a changed file can alter a type error. A new version or script cannot. */
export function bearsOnTypes({ path, before, after }: FileChange): boolean {
  if (path === 'pnpm-workspace.yaml' || isComponentPath(path)) return true;
  if (!/(^|\/)package\.json$/.test(path) || isInstalledPath(path)) return isCompilerInput(path);
  return before === null || after === null || steeringOf(before) !== steeringOf(after);
}

/** The impact of a change on type errors. Other rules share it unless a manifest had to be left out. */
export const typeImpactOf: (change: Change) => Impact = perObject((change: Change) => {
  const files = change.files.filter((file) => bearsOnTypes(file) || !file.path.endsWith('package.json'));
  return impactOf(files.length === change.files.length ? change : { ...change, files });
});

/** The files that no tsconfig selects, and that the change's new imports bring into a program. */
export function newlyImported(change: Change, { projects }: CompiledSide): string[] {
  const { before, after } = codebasesOf(change);
  const isLoose = (path: string | undefined): path is string =>
    path !== undefined &&
    isScriptPath(path) &&
    !isInstalledPath(path) &&
    !path.startsWith('../') &&
    !(projects.selecting(path) ?? projects.onlyDefaultFor(path));
  const found = new Set<string>();
  for (const { path } of change.files) {
    const old = new Set(before.imports(path).map(({ resolved }) => resolved));
    for (const { resolved } of after.imports(path))
      if (!old.has(resolved) && isLoose(resolved)) found.add(resolved);
  }
  for (const path of found)
    for (const { resolved } of after.imports(path)) if (isLoose(resolved)) found.add(resolved);
  return [...found];
}

/** A file less its function bodies. Undefined if it has a private member whose type a body could decide. */
const skeletonOf = perObject((file: ts.SourceFile): string | undefined => {
  const parts = importSitesOf(file).map(({ specifier }) => specifier);
  // All of a component's code is the body of its instance.
  if (componentBehind(file.fileName) !== undefined) return JSON.stringify(parts);
  let from = 0;
  let hidesType = false;
  walk(file, (node) => {
    hidesType ||= hasInferredPrivateType(node);
    if (!node.parent || !ts.isFunctionLike(node.parent)) return true;
    if (node !== (node.parent as ts.FunctionLikeDeclaration).body) return true;
    parts.push(file.text.slice(from, node.pos));
    from = node.end;
    return false;
  });
  return hidesType ? undefined : JSON.stringify([...parts, file.text.slice(from).trimEnd()]);
});

/** Declarations leave out such a type, and `object['member']` still reaches it. */
function hasInferredPrivateType(node: ts.Node): boolean {
  if (!hasModifier(node, ts.SyntaxKind.PrivateKeyword) || ts.isConstructorDeclaration(node)) return false;
  const { type, initializer } = node as ts.PropertyDeclaration;
  return (
    !type &&
    !ts.isSetAccessorDeclaration(node) &&
    !(initializer && ts.isToken(initializer) && !ts.isIdentifier(initializer))
  );
}

/**
 * Whether only function bodies changed, and every type inferred from them is as it was. No other file can then tell.
 * `before` is called only if it is needed.
 */
export async function keepsDeclarations(
  change: Change,
  before: () => CompiledSide,
  after: CompiledSide,
): Promise<boolean> {
  const files = change.files.filter((file) => bearsOnTypes(file) && !keepsForm(change, file));
  if (!files.every((file) => keepsForm(change, file, skeletonOf))) return false;
  for (const { path } of files) {
    const project = after.projects.selecting(path) ?? after.projects.around(path);
    // A function that has become circular emits `any`, and raises errors wherever the circle passes.
    const errors = await after.errorsIn(new Map([[project, [path]]]));
    if (errors.some(({ code }) => code >= 7022 && code <= 7024)) return false;
    const [old, now] = await Promise.all([before(), after].map((side) => side.declarationsOf(project, path)));
    if (old === undefined || old !== now) return false;
  }
  return true;
}
