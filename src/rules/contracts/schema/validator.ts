import type { FormatsPlugin } from 'ajv-formats';
import type { Ajv2020, ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { lazyLibrary } from '../../../support/lazy.js';
import { once, remember } from '../../../support/memo.js';
import { canonical } from '../../../data/data-path.js';
import { Emitter } from './emitter.js';
import type { SchemaNode } from './node.js';
import { patternOf } from './runaway.js';

const loadAjv = lazyLibrary<{ Ajv2020: typeof Ajv2020 }>('ajv/dist/2020.js');
const loadFormats = lazyLibrary<FormatsPlugin>('ajv-formats');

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
export interface ValidationFailure {
  readonly error: ErrorObject;
  readonly node: SchemaNode | undefined;
}

/** Ajv, over any node of one graph. It is given no address, so it has nothing to fetch. */
export class Validator {
  readonly #ajv = createAjv();
  readonly #emitter: Emitter;
  readonly #compiled = new Map<SchemaNode, ValidateFunction>();

  constructor(root: SchemaNode) {
    this.#emitter = new Emitter(root);
    for (const [target, key] of this.#emitter.keys) this.#ajv.addSchema(this.#emitter.schemaOf(target), key);
  }

  admits(node: SchemaNode, value: unknown): boolean {
    return this.compiled(node)(value);
  }

  /** A choice that fails gives one refusal, and none for its branches. */
  refusals(node: SchemaNode, value: unknown): ValidationFailure[] {
    const validate = this.compiled(node);
    return (validate(value) ? [] : (validate.errors ?? []))
      .map((error) => ({ error, node: this.#emitter.sources.get(error.parentSchema) }))
      .filter(({ error, node: source }) => error.keyword !== 'if' && (source || error.keyword !== 'not'));
  }

  compiled(node: SchemaNode): ValidateFunction {
    return remember(
      this.#compiled,
      node,
      () => this.#ajv.compile(this.#emitter.schemaOf(node)) as ValidateFunction,
    );
  }
}
