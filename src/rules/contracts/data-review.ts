import type { DataFault } from '../../data/data-node.js';
import { printPath, withoutIndexes } from '../../data/data-path.js';
import { type DataFile, formatOf, readData } from '../../data/read.js';
import type { Contract } from '../../policy/contracts.js';
import type { Codebase } from '../../project/codebase.js';
import { distinctBy } from '../../support/collections.js';
import { introduced } from '../../support/match.js';
import { excerpt } from '../../support/text.js';
import { faultFormOf, type MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import { languageOf, needsTool } from './load.js';
import { MESSAGES } from './messages.js';
import { PROBLEMS } from './problem-messages.js';
import type { ContractFinding, Instance, PlacedProblem, Spec } from './spec.js';
import { repeatsIn } from './unique.js';

const MOST_REPORTED = 50;

/** One file under one spec. Without a `spec`, only what needs none is checked. */
interface DataUnderSpec {
  readonly path: string;
  /** The file that it continues, if that was under the same spec. */
  readonly oldPath: string | undefined;
  readonly name: string;
  readonly spec: Spec | undefined;
  readonly oldSpec: Spec | undefined;
  readonly contract?: Contract;
}

/** Keys that stand in for comments, which JSON lacks, and are repeated on purpose. */
const COMMENT_KEY = /^(\/\/|#|[$_]*comments?$)/i;

/** A text as a contract reads it; undefined if it is in no format that the contract knows. */
export function toInstance(
  path: string,
  text: string,
  contract?: Contract,
  original: string = '',
): Instance | undefined {
  if (contract && needsTool(path) && languageOf(path) === languageOf(contract.schema)) return { path, text };
  const format = contract?.format ?? formatOf(path, original);
  return format && { path, text, data: readData(text, format) };
}

export function instanceAt(
  side: Codebase,
  path: string,
  contract?: Contract,
  original?: string,
): Instance | undefined {
  const text = side.text(path);
  return text === undefined ? undefined : toInstance(path, text, contract, original ?? text);
}

/** Why a spec, and the contract around it, refuse an instance that parses. */
export function problemsOf(instance: Instance, spec: Spec | undefined, contract?: Contract): PlacedProblem[] {
  const { data } = instance;
  if (data?.fault) return [];
  const repeats = data ? (contract?.unique ?? []).flatMap((field) => repeatsIn(data, field)) : [];
  return [...(spec?.check(instance) ?? []), ...repeats];
}

const formOf = ({ path, form }: PlacedProblem): string => `${printPath(withoutIndexes(path))} ${form}`;

export function newProblems(
  before: readonly PlacedProblem[],
  after: readonly PlacedProblem[],
): PlacedProblem[] {
  return introduced(before, after, ({ path, form }) => `${printPath(path)} ${form}`, formOf);
}

/** What a change makes wrong in one file. */
export function reviewFile(context: RuleContext, subject: DataUnderSpec): ContractFinding[] {
  const { path, oldPath, name, contract } = subject;
  const old = oldPath === undefined ? undefined : instanceAt(context.before, oldPath, contract);
  const instance = instanceAt(context.after, path, contract, old?.text ?? '');
  if (!instance) {
    context.skip({
      rule: 'schema',
      path,
      reason: "The file's format is not known. Set the contract's `format`.",
    });
    return [];
  }
  const malformed = reviewSyntax(context, old, instance, contract);
  const problems = problemsOf(instance, subject.spec, contract);
  const known = old && problems.length > 0 ? problemsOf(old, subject.oldSpec, contract) : [];
  // An unknown column is one mistake in the header, and not one in each row.
  const distinct = distinctBy(newProblems(known, problems), (problem) =>
    JSON.stringify([problem.position, formOf(problem)]),
  );
  const isUntouched = old?.text === instance.text;
  const refused = distinct.map((problem): ContractFinding => ({
    rule: 'schema',
    path,
    ...problem.position,
    message: isUntouched
      ? PROBLEMS.afterSpecEdit({ problem: problem.messageAt(problem.path), spec: name })
      : problem.messageAt(problem.path),
    form: formOf({ ...problem, form: problem.fault ?? problem.form }),
    legacyForm: () => formOf(problem),
    unfinished: isUntouched,
    dataPath: printPath(problem.path),
    spec: name,
  }));
  return [...malformed, ...refused].slice(0, MOST_REPORTED);
}

function reviewSyntax(
  context: RuleContext,
  old: Instance | undefined,
  { path, data }: Instance,
  contract?: Contract,
): ContractFinding[] {
  if (!data) return [];
  if (data.fault && old?.data?.fault) {
    context.skip({ rule: 'schema', path, reason: 'The file did not parse before the change either.' });
    // Under a contract, a file that is already broken must not hide what else is written into it.
    if (!contract || old.text === data.text) return [];
  }
  return syntaxFindings(path, old?.data, data).map((finding) => ({ ...finding, rule: 'schema' }));
}

function faultFinding(path: string, file: DataFile, { message, offset, kind }: DataFault): MessageFinding {
  const position = file.positionOf([offset, offset]);
  const cause = excerpt(message, 300).replace(/\.$/, '');
  if (kind === 'limit') return { path, ...position, message: MESSAGES.beyondLimit({ cause }) };
  const line = excerpt(/.*/.exec(file.text.slice(offset - position.column + 1))?.[0] ?? '');
  return {
    path,
    ...position,
    message: MESSAGES.syntaxError({ format: file.format.toUpperCase(), cause, line }),
    form: `${cause} ${line}`,
  };
}

function duplicateFindings(path: string, file: DataFile): MessageFinding[] {
  return file.duplicates
    .filter(({ key }) => !COMMENT_KEY.test(key))
    .map(({ key, span, firstSpan }) => ({
      path,
      ...file.positionOf(span),
      message: MESSAGES.duplicateKey({ key, line: file.positionOf(firstSpan).line }),
      form: `duplicate ${key}`,
    }));
}

/** Why a file does not parse or, if it does, the duplicate keys that its old version did not have. */
export function syntaxFindings(path: string, old: DataFile | undefined, file: DataFile): MessageFinding[] {
  if (file.fault) return [faultFinding(path, file, file.fault)];
  if (!old) return duplicateFindings(path, file);
  // A key that moves is there twice between the two edits.
  return introduced(duplicateFindings(path, old), duplicateFindings(path, file), faultFormOf).map(
    (finding) => ({ ...finding, unfinished: true }),
  );
}
