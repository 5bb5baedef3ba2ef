import type { FormatsPlugin } from 'ajv-formats';
import type { Ajv2020, AnySchema, ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { lazyLibrary } from '../../../support/lazy.js';
import { once, remember } from '../../../support/memo.js';
import { canonical } from '../formats/data-path.js';
import { APPLICATORS } from './keywords.js';
import { listed, reachable, type SchemaNode } from './node.js';
import { patternOf } from './runaway.js';

const loadAjv = lazyLibrary<{ Ajv2020: typeof Ajv2020 }>('ajv/dist/2020.js');
const loadFormats = lazyLibrary<FormatsPlugin>('ajv-formats');

/**
 * Each group goes into a subschema of its own. Ajv's code crashes on `patternProperties` beside a branch that
 * fails, and under `not` or `if` it skips what follows a `prefixItems` that is longer than the list. Beside
 * `dependentSchemas` it forgets which keys were evaluated.
 */
const APART = [
  ['patternProperties', 'properties', 'additionalProperties'],
  ['prefixItems', 'items'],
  ['dependentSchemas'],
];

/** Allows for rounding, by which 0.07 is no multiple of 0.01. */
export function isMultiple(value: number, step: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const times = value / step;
  return Math.abs(times - Math.round(times)) <= 4 * Number.EPSILON * Math.abs(times);
}

export function isUnique(items: readonly unknown[]): boolean {
  return new Set(items.map(canonical)).size === items.length;
}

function createAjv(): Ajv2020 {
  const ajv = new (loadAjv().Ajv2020)({
    allErrors: true,
    verbose: true,
    messages: false,
    strict: false,
    strictNumbers: true,
    ownProperties: true,
    logger: false,
    meta: false,
    validateSchema: false,
    code: {
      optimize: false,
      regExp: Object.assign((source: string) => patternOf(source), { code: 'patternOf' }),
    },
  });
  loadFormats()(ajv, { keywords: false });
  // Ajv's own compares every pair of items, and trusts the rounding of a division.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    errors: false,
    validate: (demanded: boolean, items: unknown[]) => !demanded || isUnique(items),
  });
  ajv.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    errors: false,
    validate: (step: number, value: number) => isMultiple(value, step),
  });
  return ajv;
}

const formatAjv = once(createAjv);
const formatTests = new Map<string, ValidateFunction>();

/** Undefined for a format that the validator does not know, and therefore ignores. */
export function formatTest(format: string): ((value: unknown) => boolean) | undefined {
  const { formats } = formatAjv();
  if (!Object.hasOwn(formats, format) || formats[format] === true) return undefined;
  return remember(formatTests, format, () => formatAjv().compile({ format }));
}

/** One of Ajv's errors, with the subschema that raised it. */
export interface Refusal {
  readonly error: ErrorObject;
  readonly node: SchemaNode | undefined;
}

/** Ajv, over any node of one graph. It is given no address, so it has nothing to fetch. */
export class Validator {
  readonly #ajv = createAjv();
  readonly #keys = new Map<SchemaNode, string>();
  readonly #schemas = new Map<SchemaNode, AnySchema>();
  readonly #nodes = new Map<unknown, SchemaNode>();
  readonly #compiled = new Map<SchemaNode, ValidateFunction>();

  constructor(root: SchemaNode) {
    const targets = new Set(reachable([root]).flatMap((node) => listed(node, '$ref')));
    for (const target of targets) this.#keys.set(target, `schema${this.#keys.size}`);
    for (const [target, key] of this.#keys) this.#ajv.addSchema(this.#schemaOf(target), key);
  }

  admits(node: SchemaNode, value: unknown): boolean {
    return this.compiled(node)(value);
  }

  /** In Ajv's order: the errors of a choice's branches come just before the choice's own. */
  refusals(node: SchemaNode, value: unknown): Refusal[] {
    const validate = this.compiled(node);
    return (validate(value) ? [] : (validate.errors ?? []))
      .map((error) => ({ error, node: this.#nodes.get(error.parentSchema) }))
      .filter(({ error, node: source }) => error.keyword !== 'if' && (source || error.keyword !== 'not'));
  }

  compiled(node: SchemaNode): ValidateFunction {
    return remember(this.#compiled, node, () => this.#ajv.compile(this.#schemaOf(node)) as ValidateFunction);
  }

  #schemaOf(node: SchemaNode): AnySchema {
    if (node.never) return false;
    return remember(this.#schemas, node, () => {
      const schema: Record<string, unknown> = { ...node.own };
      for (const [keyword, children] of node.children) {
        if (keyword === '$ref') continue;
        const entries = [...children].map(([key, child]) => [key, this.#schemaOf(child)] as const);
        const [first] = entries;
        // Why each item is not the wanted one is noise, and a double negation drops it.
        if (keyword === 'contains' || keyword === 'propertyNames')
          schema[keyword] = { not: { not: first?.[1] } };
        else if (APPLICATORS[keyword] === 'one') schema[keyword] = first?.[1];
        else if (APPLICATORS[keyword] === 'map') schema[keyword] = Object.fromEntries(entries);
        else schema[keyword] = entries.map(([, child]) => child);
      }
      // With no upper limit, Ajv lets an empty list pass on the strength of the list before it.
      if (node.children.has('contains')) schema.maxContains ??= Number.MAX_SAFE_INTEGER;
      const references = listed(node, '$ref').map((target) => ({ $ref: this.#keys.get(target) }));
      const parts = [references, schema.allOf ?? [], this.#setApart(schema, node)].flat();
      if (parts.length > 0) schema.allOf = parts;
      this.#nodes.set(schema, node);
      return schema;
    });
  }

  #setApart(schema: Record<string, unknown>, node: SchemaNode): object[] {
    return APART.filter(([first = '']) => first in schema).map((group) => {
      const part = Object.fromEntries(group.map((keyword) => [keyword, schema[keyword]]));
      for (const keyword of group) delete schema[keyword];
      this.#nodes.set(part, node);
      return part;
    });
  }
}
