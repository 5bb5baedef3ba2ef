import { canonical, type DataPath, membersOf, pointerPath, valueAt } from '../../../data/data-path.js';
import { distinctBy, groupBy } from '../../../support/collections.js';
import { remember } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import type { Problem } from '../spec.js';
import { readChoice, type Reading } from './choices.js';
import { type SchemaMismatch, toMismatch, toProblem } from './mismatch.js';
import {
  childrenAt,
  knowsKey,
  listed,
  listsKeys,
  named,
  reachable,
  type SchemaNode,
  single,
} from './node.js';
import type { Validator } from './validator.js';
import { intended } from './wording.js';

type Choice = 'anyOf' | 'oneOf';

/** Explains why a schema refuses one document. */
export class Diagnosis {
  readonly #validator: Validator;
  readonly #readings = new Map<SchemaNode, Map<unknown, Reading>>();

  constructor(validator: Validator) {
    this.#validator = validator;
  }

  /** `closed` also refuses the keys that no subschema knows. */
  problems(root: SchemaNode, value: unknown, closed: boolean): Problem[] {
    const mismatches = this.#mismatches(root, value);
    if (closed) this.#findUnknownKeys([root], value, [], mismatches);
    const holdersOf = new Map<string, SchemaNode[]>();
    const holdersAt = (path: DataPath): SchemaNode[] =>
      remember(holdersOf, canonical(path), () => {
        const step = path.at(-1);
        const nodes =
          step === undefined
            ? [root]
            : holdersAt(path.slice(0, -1)).flatMap((node) => childrenAt(node, step));
        return this.#applicable(nodes, valueAt(value, path));
      });
    // A subschema that fails evaluates no keys, which is no fault of those keys.
    const causes = mismatches.filter(
      ({ keyword, unknown = '', path }) =>
        keyword !== 'unevaluatedProperties' || !holdersAt(path).some((holder) => knowsKey(holder, unknown)),
    );
    const problems = rootCauses(causes.length > 0 ? causes : mismatches).map((mismatch) =>
      toProblem(mismatch, holdersAt(mismatch.path)),
    );
    return distinctBy(problems, ({ path, form }) => canonical([path, form]));
  }

  #mismatches(node: SchemaNode, value: unknown): SchemaMismatch[] {
    return this.#validator.refusals(node, value).flatMap((refusal) => {
      const { error, node: source } = refusal;
      const isUnmatched =
        source && (error.keyword === 'anyOf' || error.keyword === 'oneOf') && !error.params.passingSchemas;
      const found = isUnmatched ? this.#reading(source, error.keyword as Choice, error.data).mismatches : [];
      if (found.length === 0) return toMismatch(refusal, value);
      const at = pointerPath(value, error.instancePath);
      return found.map((mismatch) => ({
        ...mismatch,
        path: [...at, ...mismatch.path],
        within: [at, ...(mismatch.within ?? []).map((inner) => [...at, ...inner])],
      }));
    });
  }

  #reading(node: SchemaNode, keyword: Choice, value: unknown): Reading {
    const branches = listed(node, keyword);
    const byValue = remember(this.#readings, branches[0] ?? node, () => new Map<unknown, Reading>());
    return remember(byValue, value, () =>
      readChoice(
        branches.map((branch) => ({ branch, mismatches: rootCauses(this.#mismatches(branch, value)) })),
        value,
      ),
    );
  }

  /** The subschemas that apply to this value, outermost first. Of a choice that fails, the branch that was meant. */
  #applicable(nodes: readonly SchemaNode[], value: unknown): SchemaNode[] {
    const chosen = (node: SchemaNode, keyword: Choice): readonly SchemaNode[] => {
      if (!node.children.has(keyword)) return [];
      const passing = listed(node, keyword).filter((branch) => this.#validator.admits(branch, value));
      return passing.length > 0 ? passing : this.#reading(node, keyword, value).branches;
    };
    return reachable(nodes, (node) => {
      const condition = single(node, 'if');
      const triggered = [...named(node, 'dependentSchemas')].filter(
        ([key]) => isRecord(value) && Object.hasOwn(value, key),
      );
      return [
        ...listed(node, '$ref', 'allOf'),
        ...chosen(node, 'anyOf'),
        ...chosen(node, 'oneOf'),
        ...(condition ? listed(node, this.#validator.admits(condition, value) ? 'then' : 'else') : []),
        ...triggered.map(([, child]) => child),
      ];
    });
  }

  #findUnknownKeys(
    nodes: readonly SchemaNode[],
    value: unknown,
    path: DataPath,
    found: SchemaMismatch[],
  ): void {
    if (nodes.length === 0 || typeof value !== 'object' || value === null) return;
    const holders = this.#applicable(nodes, value);
    const lister = holders.find(listsKeys);
    for (const [key, member] of membersOf(value)) {
      if (lister && typeof key === 'string' && !holders.some((holder) => knowsKey(holder, key))) {
        found.push({ path, value, keyword: 'properties', node: lister, unknown: key });
      } else if (typeof member === 'object') {
        this.#findUnknownKeys(
          holders.flatMap((holder) => childrenAt(holder, key)),
          member,
          [...path, key],
          found,
        );
      }
    }
  }
}

/** Drops what only follows from another mismatch: a misspelt key is also a missing one, and a wrong type fails an enum. */
function rootCauses(mismatches: readonly SchemaMismatch[]): SchemaMismatch[] {
  const byPlace = groupBy(mismatches, ({ path }) => canonical(path));
  return [...byPlace.values()].flatMap((group) => {
    const decisive =
      group.find(({ keyword }) => keyword === 'enum') ?? group.find(({ keyword }) => keyword === 'type');
    if (decisive) return [decisive];
    const absent = group.flatMap(({ missing = [] }) => missing);
    const meant = group.map(({ unknown }) => (unknown === undefined ? undefined : intended(unknown, absent)));
    const misspelt = new Set(meant);
    return group.flatMap((mismatch, index) => {
      const key = meant[index];
      if (key !== undefined)
        return [{ ...mismatch, within: [...(mismatch.within ?? []), [...mismatch.path, key]] }];
      return mismatch.missing?.some((name) => misspelt.has(name)) ? [] : [mismatch];
    });
  });
}
