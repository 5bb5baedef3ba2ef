import { canonical, type DataPath, type Segment, valueAt } from '../../../data/data-path.js';
import { counted } from '../../../support/words.js';
import type { SchemaMismatch } from './mismatch.js';
import { listed, type SchemaNode, single } from './node.js';
import type { ValidationFailure } from './validator.js';
import { demandsOf, expectationOf, show } from './wording.js';

/** A JSON pointer as a path, in which the indexes of lists are numbers. */
export function pathIn(root: unknown, pointer: string): DataPath {
  const path: Segment[] = [];
  for (const step of pointer.split('/').slice(1)) {
    path.push(
      Array.isArray(valueAt(root, path)) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
    );
  }
  return path;
}

/** One of Ajv's errors, other than a choice with no fitting branch. */
export function toMismatch({ error, node }: ValidationFailure, root: unknown): SchemaMismatch {
  const { keyword, data: value } = error;
  const params = error.params as Partial<Record<string, string>>;
  const path = pathIn(root, error.instancePath);
  const base = { path, value, keyword, node };
  const unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  if (unknown !== undefined) return { ...base, unknown };
  if (params.missingProperty !== undefined) {
    const note = params.property === undefined ? '' : ` when ${show(params.property)} is present`;
    return { ...base, missing: [params.missingProperty], note };
  }
  if (node) return { ...base, ...demandFailed(node, keyword, value, params) };
  const key = path.at(-1);
  if (typeof key !== 'string') return { ...base, expected: ['not be present'] };
  return { ...base, path: path.slice(0, -1), value: valueAt(root, path.slice(0, -1)), unknown: key };
}

function demandFailed(
  node: SchemaNode,
  keyword: string,
  value: unknown,
  params: Partial<Record<string, unknown>>,
): Pick<SchemaMismatch, 'expected' | 'allowed' | 'note'> {
  const { minContains = 1, maxContains } = node.own;
  switch (keyword) {
    case 'not':
      return { expected: [`not ${demandsOf(single(node, 'not'))}`] };
    case 'contains': {
      const count =
        maxContains === undefined ? `at least ${minContains}` : `${minContains} to ${maxContains}`;
      return {
        expected: [
          `have ${count} of the items that ${demandsOf(single(node, 'contains')).replace(/\bbe\b/g, 'are')}`,
        ],
      };
    }
    case 'items':
      return { expected: [`have at most ${counted(Number(params.limit), 'item')}`] };
    case 'oneOf': {
      const branches = listed(node, 'oneOf');
      const names = (params.passingSchemas as number[]).map((index) => branchName(branches[index], index));
      return { expected: ['match exactly one branch of oneOf'], note: `matches both ${names.join(' and ')}` };
    }
    case 'uniqueItems':
      return {
        expected: [expectationOf(node, keyword) ?? ''],
        note: `repeats ${show(firstRepeated(value))}`,
      };
    default:
      return {
        expected: [expectationOf(node, keyword) ?? `satisfy '${keyword}'`],
        allowed: keyword === 'enum' ? node.own.enum : undefined,
      };
  }
}

function branchName(branch: SchemaNode | undefined, index: number): string {
  const required = branch?.own.required?.map(show).join(', ');
  return (
    (branch && (branch.title ?? single(branch, '$ref')?.title)) ??
    `branch ${index + 1}${required ? ` (${required})` : ''}`
  );
}

function firstRepeated(items: unknown): unknown {
  const seen = new Set<string>();
  return Array.isArray(items)
    ? items.find((item) => seen.size === seen.add(canonical(item)).size)
    : undefined;
}
