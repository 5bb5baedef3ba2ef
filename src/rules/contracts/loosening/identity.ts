import { perObject } from '../../../support/memo.js';
import { sorted } from '../../../support/order.js';
import { digest } from '../../../support/text.js';
import { canonical } from '../../../data/data-path.js';
import { APPLICATORS } from '../schema/keywords.js';
import { listed, reachable, type SchemaNode } from '../schema/node.js';

type Naming = (node: SchemaNode) => string;

/** Digests what a node demands, whatever its descriptions and the order that it is written in. */
function digester(nameTarget: Naming): Naming {
  const digestOf: Naming = perObject((node: SchemaNode) => {
    const own = Object.entries(node.own)
      .filter(([, value]) => value !== undefined)
      .map(([keyword, value]) =>
        canonical([keyword, Array.isArray(value) ? sorted(value.map(canonical)) : value]),
      );
    const children = [...node.children].flatMap(([keyword, members]) => {
      const isKeyed = APPLICATORS[keyword] === 'map' || keyword === 'prefixItems';
      const name = keyword === '$ref' ? nameTarget : digestOf;
      return [
        keyword,
        ...[...members].map(([key, child]) => canonical([keyword, isKeyed ? key : 0, name(child)])),
      ];
    });
    return digest(String(node.never === true), ...sorted([...own, ...children]));
  });
  return digestOf;
}

const placeOf: Naming = ({ file, pointer }) => `${file}#${pointer.join('/')}`;
const shallow = digester(placeOf);

const targetsIn = perObject((node: SchemaNode): readonly SchemaNode[] => {
  const written = reachable([node], (next) =>
    listed(next, ...[...next.children.keys()].filter((keyword) => keyword !== '$ref')),
  );
  return written.flatMap((next) => listed(next, '$ref'));
});

/** References can form cycles, so one stands for the list of all that it leads to. */
const closure = perObject((target: SchemaNode) =>
  digest(
    placeOf(target),
    ...sorted(reachable([target], targetsIn).map((node) => placeOf(node) + shallow(node))),
  ),
);

/** Two nodes with one identity admit the same values, also where they belong to two versions of a schema. */
export const schemaIdentityOf: Naming = digester(closure);
