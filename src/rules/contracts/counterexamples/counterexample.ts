import type { Codebase } from '../../../project/codebase.js';
import { excerpt } from '../../../support/text.js';
import { pathsUnder } from '../../../files/folder.js';
import { joinPath } from '../../../files/paths.js';
import { toInstance } from '../data-review.js';
import { type DataPath, parsePath, valueAt } from '../../../data/data-path.js';
import { jsonc } from '../../../data/json.js';
import type { Contract } from '../../../policy/contracts.js';
import type { Instance, Problem } from '../spec.js';

const FIRST_LINE = /^\s*(?:#|\/\/|;+|\/\*)[ \t]*refuse:[ \t]*(.*)/;
const NOT_AN_INSTANCE = /(^|\/)(\.[^/]*|README[^/]*|[^/]*\.(md|txt))$/i;

export interface Counterexample {
  readonly path: string;
  readonly instance: Instance;
  /** Where the refusal must come from, as written and as steps. */
  readonly target: string;
  readonly steps: readonly string[];
}

/** A file in the folder that can hold nothing to the spec. */
export interface Defective {
  readonly path: string;
  /** Completes "The counterexample …". */
  readonly defect: string;
}

export function isCounterexamplePath(path: string): boolean {
  return !NOT_AN_INSTANCE.test(path);
}

export function counterexamplesIn(side: Codebase, contract: Contract): (Counterexample | Defective)[] {
  const paths = contract.mustRefuse === undefined ? [] : pathsUnder(side.tree, joinPath(contract.mustRefuse));
  return paths
    .filter(isCounterexamplePath)
    .map((path) => readCounterexample(path, side.text(path) ?? '', contract));
}

/** The first line names the path in any format. A JSON object can have a `$refuse` key in its place. */
export function readCounterexample(
  path: string,
  saved: string,
  contract: Contract,
): Counterexample | Defective {
  const { target, text } = splitTarget(path, saved);
  if (!target) return { path, defect: 'names no path that the refusal must come from' };
  const steps = parsePath(target);
  if (!steps) return { path, defect: `names '${excerpt(target)}', which is not a path` };
  const instance =
    toInstance(path, text, { ...contract, format: undefined }, text) ?? toInstance(path, text, contract);
  if (!instance) return { path, defect: 'is in no format that the contract can read' };
  const fault = instance.data?.fault;
  return fault
    ? { path, defect: `does not parse: ${excerpt(fault.message)}` }
    : { path, instance, target, steps };
}

function splitTarget(path: string, text: string): { target?: string; text: string } {
  const [line, written] = FIRST_LINE.exec(text) ?? [];
  if (line !== undefined) {
    // A spreadsheet pads the line with empty cells.
    return {
      target: written?.replace(/(\*\/)?[\s,;]*$/, ''),
      text: text.slice(line.length).replace(/^/, line.replace(/.+/g, '')),
    };
  }
  const target = /\.jsonc?$/.test(path) ? valueAt(jsonc().parse(text), ['$refuse']) : undefined;
  if (typeof target !== 'string') return { text };
  return { target, text: jsonc().applyEdits(text, jsonc().modify(text, ['$refuse'], undefined, {})) };
}

/** aontu prints `&` for an entry that a template applies to. */
export function isRefusedAt({ steps }: Counterexample, problems: readonly Problem[]): boolean {
  const isTarget = (path: DataPath): boolean =>
    path.length === steps.length &&
    path.every((step, index) => step === '&' || String(step) === steps[index]);
  return problems.some(({ path, also = [] }) => isTarget(path) || also.some(isTarget));
}
