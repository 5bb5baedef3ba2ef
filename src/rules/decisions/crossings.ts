import { isSourcePath } from '../../files/paths.js';
import { layerOf } from '../../policy/layers.js';
import { crossingOf } from '../../project/layer-crossings.js';
import { linksOf } from '../../project/links.js';
import { remember } from '../../support/memo.js';
import type { LayerDetails } from '../../verdict/details.js';
import type { Position } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { Check, FindingOf } from '../rule.js';
import { ruleNamed } from './enforcers.js';

interface FirstCrossing extends Partial<Position> {
  readonly path: string;
  readonly from: string;
  readonly to: string;
}

/** For each pair of layers that the policy lets meet and that had not, the import that joins them. */
export function firstCrossings(context: RuleContext, enforcing: readonly Check[]): FirstCrossing[] {
  const { before, policy } = context;
  if (!policy.layers) return [];
  // With nothing allowed, the layer rule reports every new crossing.
  const layers = Object.fromEntries(
    Object.entries(policy.layers).map(([name, { paths }]) => [name, { paths }]),
  );
  const hadMet = (from: string, to: string): boolean =>
    before.tree
      .paths()
      .some(
        (path) =>
          isSourcePath(path) &&
          layerOf(path, layers) === from &&
          linksOf(before, path).some((link) => crossingOf(link, layers)?.toLayer === to),
      );

  const firsts = new Map<string, FirstCrossing | undefined>();
  const crossings = ruleNamed(enforcing, 'layer').run({
    ...context,
    policy: { ...policy, layers },
    skip: () => {},
  });
  for (const found of crossings as FindingOf<LayerDetails>[]) {
    const { path, line, column, endLine, endColumn, fromLayer: from, toLayer: to } = found;
    if (!policy.layers[from]?.mayImport?.includes(to)) continue;
    remember(firsts, `${from}\0${to}`, () =>
      hadMet(from, to) ? undefined : { path, line, column, endLine, endColumn, from, to },
    );
  }
  return [...firsts.values()].filter((crossing) => crossing !== undefined);
}
