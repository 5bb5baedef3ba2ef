import { impactOf } from '../../../project/impact.js';
import { isReference, positionOf, walk } from '../../../syntax/nodes.js';
import { outlineOf } from '../../../syntax/outline.js';
import { pathOf } from '../../../syntax/parse.js';
import { possibleImporters } from '../../../project/retargeting.js';
import { WHOLE } from '../../../syntax/shape.js';
import { ts } from '../../../syntax/ts.js';
import { sorted } from '../../../support/order.js';
import type { RuleContext } from '../../context.js';
import { routeOf } from '../../../api/surface/export-route.js';
import type { Break } from '../breaks.js';

const MOST_USES = 5;

/** The first places, as `path:line`, where the project's own code refers to what broke. */
export function usesInProject(context: RuleContext, { cause, roots }: Break): string[] {
  const { before, after, change } = context;
  const routes = roots
    .slice(0, 1)
    .flatMap(({ entry, export: { name } }) => routeOf(before, entry.before ?? '', name) ?? []);
  const home = cause.before ?? cause.after;
  const targets = new Set([
    ...routes.map(({ paths, name }) => `${paths.at(-1)}#${name}`),
    ...(home ? [`${pathOf(home)}#${cause.symbol.split('.')[0]}`] : []),
  ]);
  const impact = impactOf(change);
  const paths = new Set([
    ...impact.files,
    ...routes
      .flatMap((route) => route.paths)
      .flatMap((path) => (impact.everything ? possibleImporters(change, path) : [])),
  ]);

  const uses = new Set<string>();
  for (const path of sorted(paths)) {
    const file = after.syntax(path);
    if (!file || uses.size >= MOST_USES) continue;
    const { imports } = outlineOf(file);
    const isTarget = (node: ts.Identifier): boolean => {
      const link = imports.get(node.text);
      if (!link?.specifier) return targets.has(`${path}#${node.text}`);
      const { parent } = node;
      const member =
        (ts.isPropertyAccessExpression(parent) && parent.name.text) ||
        (ts.isQualifiedName(parent) && parent.right.text) ||
        '';
      const route = routeOf(
        before,
        before.resolver.resolve(path, link.specifier) ?? '',
        link.name === WHOLE ? member : link.name,
      );
      return route !== undefined && targets.has(`${route.paths.at(-1)}#${route.name}`);
    };
    walk(file, (node) => {
      if (isReference(node) && isTarget(node)) uses.add(`${path}:${positionOf(node).line}`);
    });
  }
  return [...uses].slice(0, MOST_USES);
}
