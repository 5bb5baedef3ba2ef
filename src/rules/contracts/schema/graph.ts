import { posix } from 'node:path';
import { type DataPath, membersOf, printPath, type Segment, valueAt } from '../../../data/data-path.js';
import { messageOf } from '../../../support/errors.js';
import { perObject, remember } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import { validate } from '../../../support/validate.js';
import { type Applicator, APPLICATORS, inertKeywords, keywords, modernise } from './keywords.js';
import { listed, patternsIn, reachable, SAME_VALUE, type SchemaNode } from './node.js';
import { faultAt, type References, type SchemaLocation } from './references.js';
import { patternOf } from './runaway.js';

const REFERENCE_KEYWORDS = ['$ref', '$dynamicRef', '$recursiveRef'];
const MOST_SUBSCHEMAS = 100_000;
const IN_PLACE: readonly Applicator[] = [...SAME_VALUE, 'not', 'if'];

/** Builds the nodes that a schema leads to. Throws a `SpecFault` for one that is not a valid schema. */
export function graphOf(references: References, root: SchemaLocation): SchemaNode {
  return new GraphBuilder(references).build(root);
}

class GraphBuilder {
  readonly #references: References;
  readonly #nodes = new Map<string, SchemaNode>();
  /** Followed in a loop, as a chain of references can be longer than the stack. */
  readonly #links: { node: SchemaNode; place: SchemaLocation; keyword: string; reference: string }[] = [];

  constructor(references: References) {
    this.#references = references;
  }

  build(start: SchemaLocation): SchemaNode {
    const root = this.#target(start);
    for (const { node, place, keyword, reference } of this.#links) {
      const target = this.#target(this.#references.resolve(place, keyword, reference));
      if (reachable([target], (next) => listed(next, ...IN_PLACE)).includes(node)) {
        throw faultAt(
          place,
          `${keyword} '${reference}' leads back to itself without entering a key or an item`,
        );
      }
      const targets = remember(node.children, '$ref', () => new Map());
      targets.set(targets.size, target);
    }
    if ([...this.#nodes.values()].some((node) => expansionOf(node) > MOST_SUBSCHEMAS))
      throw faultAt(start, `its references apply over ${MOST_SUBSCHEMAS} subschemas to one value`);
    return root;
  }

  #target(place: SchemaLocation): SchemaNode {
    const { document, pointer } = place;
    const raw = valueAt(document.value, pointer);
    const id = valueAt(raw, ['$id']);
    const file = posix.basename(typeof id === 'string' ? id : document.path);
    const definition = /^(\$defs|definitions|schemas)$/.test(String(pointer.at(-2)))
      ? pointer.at(-1)
      : undefined;
    return this.#node(place, raw, file.replace(/(\.schema)?\.(jsonc?|ya?ml)#?$/, ''), definition?.toString());
  }

  #node(place: SchemaLocation, raw: unknown, outerLabel: string, definition?: string): SchemaNode {
    const { document, pointer } = place;
    return remember(this.#nodes, JSON.stringify([document.path, ...pointer.map(String)]), () => {
      if (this.#nodes.size > MOST_SUBSCHEMAS)
        throw faultAt(place, `it has over ${MOST_SUBSCHEMAS} subschemas`);
      const base = { file: document.path, pointer, label: outerLabel, children: new Map() };
      if (typeof raw === 'boolean') return { ...base, own: {}, never: !raw };
      if (!isRecord(raw))
        throw faultAt(place, `${printPath(pointer)} must be a schema: an object or a boolean`);

      const { schema, written } = modernise(raw, inertKeywords(document.value));
      const own = validate(keywords, schema, (mistakes) =>
        faultAt(place, `in ${printPath(pointer)}, ${mistakes}`),
      );
      const title = typeof raw.title === 'string' ? raw.title : definition;
      const node: SchemaNode = { ...base, own, title, label: title ?? outerLabel };
      for (const keyword of Object.keys(schema)) {
        const value = schema[keyword];
        const at = { document, pointer: [...pointer, written[keyword] ?? keyword] };
        if (REFERENCE_KEYWORDS.includes(keyword))
          this.#links.push({ node, place, keyword, reference: String(value) });
        else if (value !== undefined && isApplicator(keyword)) this.#addChildren(node, keyword, value, at);
      }
      assertPatterns(node, place);
      return node;
    });
  }

  #addChildren(node: SchemaNode, keyword: Applicator, value: unknown, place: SchemaLocation): void {
    const shape = APPLICATORS[keyword];
    const isList = Array.isArray(value) && (value.length > 0 || keyword === 'prefixItems');
    if ((shape === 'list' && !isList) || (shape === 'map' && !isRecord(value))) {
      throw faultAt(place, `${printPath(place.pointer)} must be a ${shape} of schemas`);
    }
    const members: [Segment, unknown][] = shape === 'one' ? [[0, value]] : membersOf(value);
    const children = members.map(([key, raw]): [Segment, SchemaNode] => {
      const pointer: DataPath = shape === 'one' ? place.pointer : [...place.pointer, key];
      const label = keyword === 'properties' ? `${node.label}.${key}` : node.label;
      return [key, this.#node({ ...place, pointer }, raw, label)];
    });
    node.children.set(keyword, new Map(children));
  }
}

/** How many subschemas the validator visits for one value, which shared references can make astronomical. */
const expansionOf: (node: SchemaNode) => number = perObject((node: SchemaNode) =>
  listed(node, ...IN_PLACE).reduce((count, child) => count + expansionOf(child), 1),
);

function isApplicator(keyword: string): keyword is Applicator {
  return Object.hasOwn(APPLICATORS, keyword);
}

function assertPatterns(node: SchemaNode, place: SchemaLocation): void {
  try {
    for (const source of [node.own.pattern ?? [], patternsIn(node)].flat()) patternOf(source);
  } catch (error) {
    throw faultAt(place, messageOf(error));
  }
}
