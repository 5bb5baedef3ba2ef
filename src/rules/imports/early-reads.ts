import { isComponentPath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { meaningOfExport } from '../../project/export-meanings.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import { type Load, loadsOf, possibleLoadsOf } from '../../project/loads.js';
import { WHOLE_MODULE } from '../../syntax/elision.js';
import { contains, isAccess, lastName, wrapped } from '../../syntax/expressions.js';
import { loadTimeOf } from '../../syntax/load-time.js';
import { outlineOf } from '../../syntax/outline.js';
import { declarationOf } from '../../syntax/scope.js';
import { ts } from '../../syntax/ts.js';

/** A use of an import while its file loads. In a cycle, the other file may not have run by then. */
export interface EarlyRead {
  readonly load: Load;
  readonly node: ts.Node;
  /** The export that is read. */
  readonly name: string;
}

/** What `const other = require(…)` keeps. It fills up later, unless the other file replaces it. */
const EXPORTS_OBJECT = 'module.exports';

function emitsCommonJs({ resolver }: Codebase, path: string): boolean {
  const { module = ts.ModuleKind.CommonJS } = resolver.tsconfigs.governing(path).options;
  if (/\.[cm]ts$/.test(path)) return path.endsWith('.cts');
  if (module < ts.ModuleKind.Node16 || module === ts.ModuleKind.Preserve)
    return module === ts.ModuleKind.CommonJS;
  return resolver.localPackages.scopeOf(path)?.manifest.type !== 'module';
}

/** Whether a type is that of a constructor's parameter, and all that tells an injector what to pass. */
function isInjectedBy(type: ts.Node): boolean {
  const parameter = ts.findAncestor(type, ts.isParameter);
  return (
    parameter !== undefined &&
    ts.isConstructorDeclaration(parameter.parent) &&
    !ts.getDecorators(parameter)?.length
  );
}

/** Under CommonJS, metadata that is read too early is undefined and throws nothing. ORMs and `forwardRef` rely on it. */
function usesAtLoad(codebase: Codebase, path: string, file: ts.SourceFile): ts.Identifier[] {
  const { reads, metadata } = loadTimeOf(file);
  if (!codebase.resolver.tsconfigs.governing(path).options.emitDecoratorMetadata) return [...reads];
  return [...reads, ...(emitsCommonJs(codebase, path) ? metadata.filter(isInjectedBy) : metadata)];
}

/** The node that declares the variables of an import. Undefined for a `require` whose result is used on the spot. */
function bindingOf({ link: { site } }: Load): ts.Node | undefined {
  if (typeof site === 'string') return undefined;
  if (site.kind !== 'require') return site.node;
  const { parent } = wrapped(site.node);
  return ts.isExpressionStatement(parent) ||
    (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name))
    ? parent
    : undefined;
}

/** What a file reads from the project's other files while it loads. The targets are not looked at. */
export function earlyReadsOf(codebase: Codebase, path: string): EarlyRead[] {
  const loads = possibleLoadsOf(codebase, path);
  const file = loads.length > 0 ? syntaxWithinLimits(codebase, path) : undefined;
  // A component's script runs when it is shown.
  if (!file || isComponentPath(path)) return [];
  const { imports } = outlineOf(file);
  const mayRequire = loads.some(({ link: { site } }) => typeof site !== 'string' && site.kind === 'require');
  const uses = usesAtLoad(codebase, path, file)
    .filter(({ text }) => mayRequire || imports.has(text))
    .map((node) => ({ node, declaration: declarationOf(node) }));
  return loads.flatMap((load): EarlyRead[] => {
    const { site } = load.link;
    const binding = bindingOf(load);
    if (!binding) return typeof site === 'string' ? [] : [{ load, node: site.node, name: WHOLE_MODULE }];
    const kept = ts.isVariableDeclaration(binding)
      ? [{ load, node: binding.initializer ?? binding, name: EXPORTS_OBJECT }]
      : [];
    const reads = uses
      .filter(({ declaration }) => declaration && contains(binding, declaration))
      .map(({ node }) => {
        const name = imports.get(node.text)?.name ?? WHOLE_MODULE;
        const member = name === WHOLE_MODULE && isAccess(node.parent) ? lastName(node.parent) : undefined;
        return { load, node, name: member ?? name };
      });
    return [...reads, ...kept];
  });
}

/** Whether what is read may not be there yet, if its file is in a cycle with the files that `isInCycle`. */
export function canFail(codebase: Codebase, read: EarlyRead, isInCycle: (path: string) => boolean): boolean {
  const { load, node, name } = read;
  const file = syntaxWithinLimits(codebase, load.target);
  if (!file || name === WHOLE_MODULE) return true;
  if (name === EXPORTS_OBJECT) return /^\s*(module\.exports|export)\s*=/m.test(file.text);
  if ((meaningOfExport(codebase, load.declared, name) ?? 'value') !== 'value') return false;
  const { exports, units } = outlineOf(file);
  const exported = exports.get(name);
  const declarations =
    exported && exported.specifier === undefined ? units.get(exported.name)?.statements : undefined;
  // A function declaration is there from the start, though what it reads when it is called may not be.
  const isCalled = ts.findAncestor(
    node,
    (above) => ts.isCallLikeExpression(above) && above.getStart() === node.getStart(),
  );
  if (declarations)
    return (
      isCalled !== undefined ||
      ts.isJsxOpeningLikeElement(node.parent) ||
      !declarations.every(ts.isFunctionDeclaration)
    );
  // A barrel has loaded what it lists before its first file of the cycle.
  const listed = [...loadsOf(codebase, load.target).keys()];
  const loaded = listed.slice(0, Math.max(0, listed.findIndex(isInCycle)));
  const source = exported?.specifier && codebase.resolver.resolve(load.target, exported.specifier);
  return !loaded.some((path) =>
    exported ? path === source : meaningOfExport(codebase, path, name) !== undefined,
  );
}
