import { remember } from '../../../support/memo.js';
import { type SchemaCondition, itemExemptions } from './conditions.js';
import { APPLICATORS } from './keywords.js';
import { listed, reachable, type SchemaNode } from './node.js';

type Emitted = Record<string, unknown>;

/** Whether these pass is all that counts. Why they fail is worked out later, for the one that was meant. */
const TESTS = new Set(['anyOf', 'oneOf', 'if', 'contains', 'propertyNames']);

/**
 * Each group goes into a subschema of its own. Beside a keyword that applies only sometimes, Ajv's code forgets
 * which keys were evaluated, or crashes on `patternProperties`; in a test it skips what follows `prefixItems`.
 */
const APART = [
  ['patternProperties', 'properties', 'additionalProperties'],
  ['prefixItems', 'items'],
  ['dependentSchemas'],
  ['if', 'then', 'else'],
];

/** The same test, with no errors of its own and no keys evaluated. */
const quiet = (schema: unknown): Emitted => ({ not: { not: schema } });

/** Writes a graph out as one draft 2020-12 schema, in a form that Ajv gets right. */
export class Emitter {
  /** The name that each target of a reference goes by. */
  readonly keys = new Map<SchemaNode, string>();
  /** The node that each emitted object came from. */
  readonly sources = new Map<unknown, SchemaNode>();
  readonly #schemas = new Map<SchemaNode, Emitted>();
  readonly #tracksEvaluation: boolean;

  constructor(root: SchemaNode) {
    const nodes = reachable([root]);
    for (const target of new Set(nodes.flatMap((node) => listed(node, '$ref'))))
      this.keys.set(target, `schema${this.keys.size}`);
    this.#tracksEvaluation = nodes.some((node) => node.children.has('unevaluatedProperties'));
  }

  schemaOf(node: SchemaNode): Emitted | false {
    return node.never ? false : remember(this.#schemas, node, () => this.#emit(node));
  }

  #emit(node: SchemaNode): Emitted {
    const schema: Emitted = { ...node.own };
    for (const [keyword, children] of node.children) {
      if (keyword === '$ref' || keyword === 'unevaluatedItems') continue;
      const emit = (child: SchemaNode): unknown =>
        TESTS.has(keyword) ? quiet(this.schemaOf(child)) : this.schemaOf(child);
      const entries = [...children].map(([key, child]) => [key, emit(child)] as const);
      const shapes = {
        one: entries[0]?.[1],
        list: entries.map(([, child]) => child),
        map: Object.fromEntries(entries),
      };
      schema[keyword] = shapes[APPLICATORS[keyword]];
    }
    // With no upper limit, Ajv lets an empty list pass on the strength of the list before it.
    if ('contains' in schema) schema.maxContains ??= Number.MAX_SAFE_INTEGER;
    const references = listed(node, '$ref').map((target) => ({ $ref: this.keys.get(target) }));
    const parts = [
      references,
      schema.allOf ?? [],
      this.#setApart(schema, node),
      this.#evaluators(node),
      listed(node, 'unevaluatedItems').map((rest) => this.#unevaluatedItems(node, rest)),
    ].flat();
    if (parts.length > 0) schema.allOf = parts;
    this.sources.set(schema, node);
    return schema;
  }

  #setApart(schema: Emitted, node: SchemaNode): Emitted[] {
    return APART.filter(([first = '']) => first in schema).map((group) => {
      const part = Object.fromEntries(group.map((keyword) => [keyword, schema[keyword]]));
      for (const keyword of group) delete schema[keyword];
      this.sources.set(part, node);
      return part;
    });
  }

  /** Spelt out, as Ajv miscounts the items that a branch evaluates. */
  #unevaluatedItems(node: SchemaNode, rest: SchemaNode): Emitted {
    const met = (condition: SchemaCondition): unknown => {
      if ('key' in condition) return false;
      return condition.passes ? this.schemaOf(condition.test) : { not: this.schemaOf(condition.test) };
    };
    const [always, ...sometimes] = itemExemptions(node).map(({ conditions, from, contained }) => {
      const exempt = { anyOf: [false, ...contained.map((child) => this.schemaOf(child))] };
      const items =
        contained.length > 0 ? { if: quiet(exempt), else: this.schemaOf(rest) } : this.schemaOf(rest);
      const rule = from === Infinity ? {} : { prefixItems: Array.from({ length: from }, () => true), items };
      this.sources.set(rule, node);
      return { allOf: [...conditions.map(met), rule] };
    });
    return { if: quiet({ anyOf: [false, ...sometimes] }), else: always };
  }

  /** A test that passes evaluates its keys. Left to itself, Ajv also counts those of one that fails. */
  #evaluators(node: SchemaNode): Emitted[] {
    const tests = this.#tracksEvaluation
      ? listed(node, 'anyOf', 'oneOf', 'if').map((test) => this.schemaOf(test))
      : [];
    return tests.map((test) => ({ if: { not: test }, else: test }));
  }
}
