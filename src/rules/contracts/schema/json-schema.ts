import { gateCache } from '../../../support/cache.js';
import { remember } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import { digest } from '../../../support/text.js';
import { problemsIn } from '../instances.js';
import type { SpecFiles } from '../spec-files.js';
import { type Problem, type Spec, SpecFault } from '../spec.js';
import { Diagnosis } from './diagnosis.js';
import { graphOf } from './graph.js';
import { typeOf } from './keywords.js';
import { childrenAt, namesIn, possible, type SchemaNode } from './node.js';
import { References } from './references.js';
import { withinTime } from './runaway.js';
import { Validator } from './validator.js';

/** A schema that is ready to judge values. */
export class JsonSchema {
  readonly root: SchemaNode;
  /** Whether a key that no subschema knows is refused, as it is under a contract. */
  readonly closed: boolean;
  #validator: Validator | undefined;

  constructor(root: SchemaNode, closed: boolean) {
    this.root = root;
    this.closed = closed;
  }

  get validator(): Validator {
    return (this.#validator ??= new Validator(this.root));
  }

  /** Call it inside `guarded`. */
  problems(value: unknown, closed: boolean = this.closed): Problem[] {
    return new Diagnosis(this.validator).problems(this.root, value, closed);
  }

  /** Runs what uses this schema and the others under a deadline. Throws a `CannotJudge`. */
  guarded<Result>(action: () => Result, ...others: readonly JsonSchema[]): Result {
    const schemas = [this, ...others];
    for (const { validator, root } of schemas) validator.compiled(root);
    return withinTime(action, () => {
      for (const schema of schemas) schema.#validator = undefined;
    });
  }
}

const schemas = gateCache<JsonSchema>(() => 2 ** 21);

export function loadJsonSchema(files: SpecFiles, path: string, fragment: string, closed: boolean): Spec {
  const references = new References(files);
  const start = references.within(references.open(path), fragment);
  if (!start) throw new SpecFault(path, `it has nothing at #${fragment}`);
  const root = graphOf(references, start);
  const key = digest(
    fragment,
    String(closed),
    ...[...files.texts].flatMap(([name, text]) => [name, text ?? null]),
  );
  return specOf(remember(schemas(), key, () => new JsonSchema(root, closed)));
}

/** A schema that prewrite made from the file at `path`. It says itself which objects are closed. */
export function derivedSchema(files: SpecFiles, path: string, value: unknown): Spec {
  const build = (): JsonSchema => {
    const references = new References(files);
    return new JsonSchema(graphOf(references, references.adopt(path, value)), false);
  };
  return specOf(remember(schemas(), digest(path, JSON.stringify(value)), build));
}

function specOf(schema: JsonSchema): Spec {
  const holders = possible([schema.root]);
  const typesOf = (nodes: readonly SchemaNode[]): string[] =>
    possible(nodes).flatMap(
      ({ own }) => own.type ?? own.enum?.map(typeOf) ?? (hasRange(own) ? ['number'] : []),
    );
  const wantsList = typesOf(holders).includes('array');
  const rowHolders = wantsList ? possible(holders.flatMap((holder) => childrenAt(holder, 0))) : holders;
  const declaresLink = holders.flatMap(namesIn).includes('$schema');
  return {
    schema,
    check: ({ data }) =>
      data === undefined
        ? []
        : schema.guarded(() =>
            problemsIn(data, (value) => schema.problems(declaresLink ? value : withoutLink(value)), {
              wantsList,
              typesOf: (column) => typesOf(rowHolders.flatMap((holder) => childrenAt(holder, column))),
            }),
          ),
  };
}

function hasRange(own: object): boolean {
  return Object.keys(own).some((keyword) => /imum$|^multipleOf$/.test(keyword));
}

/** `$schema` is addressed to editors, and is no part of the data. */
export function withoutLink(value: unknown): unknown {
  if (!isRecord(value) || typeof value.$schema !== 'string') return value;
  const { $schema: _link, ...data } = value;
  return data;
}
