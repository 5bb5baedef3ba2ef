import type { Policy } from '../../policy/schema.js';
import { matchesScope } from '../../support/scope.js';
import { excerpt } from '../../support/text.js';
import type { FileChange } from '../../files/change.js';
import type { StatementDetails } from '../../verdict/details/decisions.js';
import type { Finding } from '../../verdict/finding.js';
import { complexityFamily } from '../complexity/index.js';
import type { RuleContext } from '../context.js';
import { importsFamily } from '../imports/index.js';
import { patternsFamily } from '../patterns/index.js';
import { protectionFamily } from '../protection/index.js';
import type { FindingOf, Rule, RuleFamily, RuleIdentity } from '../rule.js';
import { signatureFamily } from '../signature/index.js';
import { recordsInForce, referenceTo } from './in-force.js';
import type { StatementCheck } from '../../decisions/check.js';
import { type DecisionRecord, inScope, isAccepted, recordNameOf } from '../../decisions/record.js';
import type { Statement } from '../../decisions/statements.js';

/** An existing rule, and the key of a check that sets it to work. */
interface Enforcer {
  readonly key: keyof StatementCheck;
  readonly family: RuleFamily;
  readonly rule: string;
  /** The files to run it on. Left out, the key names its own. */
  readonly within?: (path: string, record: DecisionRecord, check: StatementCheck) => boolean;
}

/** The files that prewrite always protects are no record's business. */
function isListed(path: string, _record: DecisionRecord, { protect = [] }: StatementCheck): boolean {
  return matchesScope(path, protect);
}

const ENFORCERS: readonly Enforcer[] = [
  { key: 'imports', family: importsFamily, rule: 'forbidden-import', within: inScope },
  { key: 'layers', family: importsFamily, rule: 'layer', within: inScope },
  { key: 'complexity', family: complexityFamily, rule: 'complexity', within: inScope },
  { key: 'api', family: signatureFamily, rule: 'signature' },
  { key: 'patterns', family: patternsFamily, rule: 'restricted-use', within: inScope },
  { key: 'patterns', family: patternsFamily, rule: 'forbidden-pattern', within: inScope },
  { key: 'protect', family: protectionFamily, rule: 'protected-path', within: isListed },
];

type Moving = Pick<FileChange, 'path' | 'movedFrom'>;

const STATEMENT_LENGTH = 400;

/** With the other files out of sight, code that moves in from outside is new here. */
function narrowed(context: RuleContext, isWithin: (path: string) => boolean): RuleContext {
  const movesIn = ({ path, movedFrom }: Moving): boolean =>
    movedFrom !== undefined && isWithin(path) && !isWithin(movedFrom);
  const arrived = <File extends Moving>(file: File): File =>
    movesIn(file) ? { ...file, movedFrom: undefined } : file;
  const { change, authored, sources } = context;
  return {
    ...context,
    change: change.files.some(movesIn) ? { ...change, files: change.files.map(arrived) } : change,
    authored: authored.filter(({ path }) => isWithin(path)).map(arrived),
    sources: sources.filter(({ path }) => isWithin(path)).map(arrived),
    skip: (skipped) => {
      if (skipped.path === undefined || isWithin(skipped.path)) context.skip(skipped);
    },
  };
}

function* breachesOf(
  context: RuleContext,
  record: DecisionRecord,
  check: StatementCheck,
): Generator<[RuleIdentity, Finding]> {
  for (const { key, family, rule: name, within } of ENFORCERS.filter((enforcer) => check[enforcer.key])) {
    const rule = family.rules?.find((candidate) => candidate.name === name);
    if (!rule) throw new Error(`There is no rule '${name}' to enforce '${key}'.`);
    const isWithin = (path: string): boolean => within?.(path, record, check) ?? true;
    // An untouched file's imports can lead elsewhere once a file or the configuration around it changes.
    const mayRetarget = context.before.resolver !== context.after.resolver;
    if (!mayRetarget && !context.change.files.some(({ path }) => isWithin(path))) continue;
    const heard = within ? narrowed(context, isWithin) : context;
    const policy: Policy = { generated: context.policy.generated, [key]: check[key] };
    for (const finding of rule.check({ ...heard, policy })) if (isWithin(finding.path)) yield [rule, finding];
  }
}

/** The rules speak of the policy, which here is the record's check. */
function asTheRecords(message: string): string {
  return message.replace(/\b([Tt]he) policy\b/, '$1 record');
}

function quoting(
  record: DecisionRecord,
  statement: Statement,
  rule: RuleIdentity,
  finding: Finding,
): FindingOf<StatementDetails> {
  const { path, line, column, endLine, endColumn, before, after } = finding;
  return {
    path,
    line,
    column,
    endLine,
    endColumn,
    before,
    after,
    error: `${recordNameOf(record)} (${record.path}:${statement.line}) says: "${excerpt(statement.text, STATEMENT_LENGTH)}" ${asTheRecords(finding.error)}`,
    hint: `${asTheRecords(finding.hint)} If the decision no longer fits, propose a record that supersedes it.`,
    form: [record.path, statement.text, finding.form ?? finding.error].join('\0'),
    // What the rule itself is unsure of only warns, whatever the statement says.
    severity: finding.severity === 'warn' ? 'warn' : statement.severity,
    unfinished: finding.unfinished ?? rule.unfinished,
    record: referenceTo(record),
    statement: statement.text,
    statementLine: statement.line,
    check: rule.name,
  };
}

export const brokenStatement: Rule<StatementDetails> = {
  name: 'decision-statement',
  gate: 'DECISION_VIOLATED',
  *check(context) {
    for (const record of recordsInForce(context).filter(isAccepted)) {
      for (const statement of record.statements) {
        for (const check of statement.checks) {
          for (const [rule, finding] of breachesOf(context, record, check))
            yield quoting(record, statement, rule, finding);
        }
      }
    }
  },
};
