import { layerOf } from '../../policy/layers.js';
import { crossingOf } from '../../project/layer-crossings.js';
import type { LayerDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { affectedFilesOf, newBadImports } from './affected-files.js';
import { skipBundlerAliases, skipComputedImports } from './unfollowed.js';
import { MESSAGES } from './messages.js';

export const layerRule: Rule<FindingOf<LayerDetails>> = {
  name: 'layer',
  gate: 'BOUNDARY_VIOLATED',
  *check(context) {
    const { layers } = context.policy;
    if (!layers) return;
    for (const affected of affectedFilesOf(context).filter(
      ({ path }) => layerOf(path, layers) !== undefined,
    )) {
      skipComputedImports(context, 'layer', affected);
      skipBundlerAliases(context, 'layer', affected);
      for (const crossing of newBadImports(context, affected, (link) => crossingOf(link, layers))) {
        const { link, target, fromLayer, toLayer } = crossing;
        const { specifier, resolved } = link;
        yield {
          path: affected.path,
          ...link.position(),
          message: MESSAGES.layer({
            fromLayer,
            toLayer,
            specifier,
            resolved,
            mayImport: layers[fromLayer]?.mayImport ?? [],
            isEdited: affected.isEdited,
          }),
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
