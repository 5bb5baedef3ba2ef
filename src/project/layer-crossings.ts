import { layerOf, type Layers } from '../policy/layers.js';
import { destinationsOf, type Link } from './links.js';

export interface Crossing {
  readonly link: Link;
  /** The file that it reaches. */
  readonly target: string;
  readonly fromLayer: string;
  readonly toLayer: string;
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
