import type { Policy } from '../../policy/schema.js';
import { matchesGlobs } from '../../support/globs.js';
import { scopeGlobs } from '../../support/scope.js';
import type { LayerDetails } from '../../verdict/details/boundary.js';
import type { Rule } from '../rule.js';
import { skipComputedImports } from './computed.js';
import { destinationsOf, type Link } from '../../project/links.js';
import { newBadImports, type BadImport, retargetingNote, affectedFilesOf } from './affected-files.js';

type Layers = NonNullable<Policy['layers']>;

export interface Crossing extends BadImport {
  readonly fromLayer: string;
  readonly toLayer: string;
}

/** The first layer that holds a file, except that a folder gives way to a layer inside it. */
export function layerOf(path: string, layers: Layers): string | undefined {
  const holders = Object.entries(layers).flatMap(([name, { paths }]) => {
    const globs = scopeGlobs(paths);
    return matchesGlobs(path, globs)
      ? [{ name, globs: globs.filter((glob) => matchesGlobs(path, [glob])) }]
      : [];
  });
  const encloses = (outer: string, inner: string): boolean =>
    outer !== inner && outer.endsWith('**') && inner.startsWith(outer.slice(0, -2));
  const givesWay = (outer: string, name: string): boolean =>
    holders.some((other) => other.name !== name && other.globs.some((inner) => encloses(outer, inner)));
  return holders.find(({ name, globs }) => globs.some((glob) => !givesWay(glob, name)))?.name;
}

export function crossingOf(link: Link, layers: Layers): Crossing | undefined {
  const fromLayer = layerOf(link.importer, layers);
  if (fromLayer === undefined) return undefined;
  const allowed = [fromLayer, ...(layers[fromLayer]?.mayImport ?? [])];
  const crossings = destinationsOf(link).flatMap((target) => {
    const toLayer = layerOf(target, layers);
    return toLayer === undefined ? [] : [{ link, target, fromLayer, toLayer }];
  });
  // Where the file is not there to tell, one allowed reading of the specifier is enough.
  return crossings.some(({ toLayer }) => allowed.includes(toLayer)) ? undefined : crossings[0];
}

function hintFor({ fromLayer, toLayer }: Crossing, layers: Layers): string {
  const allowed = (layers[fromLayer]?.mayImport ?? []).map((name) => `'${name}'`);
  const rule = `'${fromLayer}' may import ${allowed.length > 0 ? `only ${allowed.join(', ')}` : 'no other layer'}.`;
  return `${rule} Declare what you need as a type or parameter in '${fromLayer}' and have the caller pass it in, or move the shared code out of '${toLayer}'.`;
}

export const layerRule: Rule<LayerDetails> = {
  name: 'layer',
  gate: 'BOUNDARY_VIOLATED',
  *check(context) {
    const { layers } = context.policy;
    if (!layers) return;
    for (const affected of affectedFilesOf(context).filter(
      ({ path }) => layerOf(path, layers) !== undefined,
    )) {
      skipComputedImports(context, 'layer', affected);
      for (const crossing of newBadImports(context, affected, (link) => crossingOf(link, layers))) {
        const { link, target, fromLayer, toLayer } = crossing;
        const { specifier, resolved } = link;
        yield {
          path: affected.path,
          ...link.position(),
          error: `Layer '${fromLayer}' may not import layer '${toLayer}': '${specifier}' leads ${resolved === undefined ? 'into it' : `to ${resolved}`}.${retargetingNote(affected)}`,
          hint: hintFor(crossing, layers),
          form: `${fromLayer} ${toLayer} ${target}`,
          specifier,
          resolved,
          fromLayer,
          toLayer,
        };
      }
    }
  },
};
