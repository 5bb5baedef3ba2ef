import { type DecisionRecord, inScope, isAccepted } from '../../decisions/record.js';
import type { Statement, StatementCheck } from '../../decisions/statements.js';
import type { FileChange } from '../../files/change.js';
import type { Policy } from '../../policy/schema.js';
import { matchesScope } from '../../support/globs.js';
import type { StatementDetails } from '../../verdict/details.js';
import { type AnyFinding, faultFormOf, legacyFormOf, wordingOf } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Check, FindingOf, Rule, RuleInfo } from '../rule.js';
import { namedRecord, recordsInForce, referenceTo } from './in-force.js';
import { MESSAGES } from './messages.js';

/** An existing rule, and the key of a check that sets it to work. */
interface Enforcer {
  readonly key: keyof StatementCheck;
  readonly rule: string;
  /** The files to run it on. Left out, the key names its own. */
  readonly within?: (path: string, record: DecisionRecord, check: StatementCheck) => boolean;
}

/** The files that prewrite always protects are no record's business. */
function isListed(path: string, _record: DecisionRecord, { protect = [] }: StatementCheck): boolean {
  return matchesScope(path, protect);
}

const ENFORCERS: readonly Enforcer[] = [
  { key: 'imports', rule: 'forbidden-import', within: inScope },
  { key: 'layers', rule: 'layer', within: inScope },
  { key: 'complexity', rule: 'complexity', within: inScope },
  { key: 'api', rule: 'signature' },
  { key: 'patterns', rule: 'restricted-use', within: inScope },
  { key: 'patterns', rule: 'forbidden-pattern', within: inScope },
  { key: 'protect', rule: 'protected-path', within: isListed },
];

type Moving = Pick<FileChange, 'path' | 'movedFrom'>;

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
  enforcing: readonly Check[],
  record: DecisionRecord,
  check: StatementCheck,
): Generator<[RuleInfo, AnyFinding]> {
  for (const { key, rule: name, within } of ENFORCERS.filter((enforcer) => check[enforcer.key])) {
    const { rule, run } = ruleNamed(enforcing, name);
    const isWithin = (path: string): boolean => within?.(path, record, check) ?? true;
    // An untouched file's imports can lead elsewhere once a file or the configuration around it changes.
    const mayRetarget = context.before.resolver !== context.after.resolver;
    if (!mayRetarget && !context.change.files.some(({ path }) => isWithin(path))) continue;
    const narrow = within ? narrowed(context, isWithin) : context;
    const policy: Policy = { generated: context.policy.generated, [key]: check[key] };
    for (const finding of run({ ...narrow, policy, authority: 'record' }))
      if (isWithin(finding.path)) yield [rule, finding];
  }
}

function quoting(
  record: DecisionRecord,
  statement: Statement,
  rule: RuleInfo,
  finding: AnyFinding,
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
    message: MESSAGES.brokenStatement({ record: namedRecord(record), statement, breach: wordingOf(finding) }),
    form: [record.path, statement.text, faultFormOf(finding)].join('\0'),
    legacyForm: () => [record.path, statement.text, legacyFormOf(finding)].join('\0'),
    // What the rule itself is unsure of only warns, whatever the statement says.
    severity: finding.severity === 'warn' ? 'warn' : statement.severity,
    unfinished: finding.unfinished ?? rule.unfinished,
    record: referenceTo(record),
    statement: statement.text,
    statementLine: statement.line,
    check: rule.name,
  };
}

export const brokenStatement = (enforcing: readonly Check[]): Rule<FindingOf<StatementDetails>> => ({
  name: 'decision-statement',
  gate: 'DECISION_VIOLATED',
  *check(context) {
    for (const record of recordsInForce(context).filter(isAccepted)) {
      for (const statement of record.statements) {
        for (const check of statement.checks) {
          for (const [rule, finding] of breachesOf(context, enforcing, record, check))
            yield quoting(record, statement, rule, finding);
        }
      }
    }
  },
});

/** One rule of another family, which a record's check sets to work. */
export function ruleNamed(
  checks: readonly Check[],
  name: string,
): { rule: RuleInfo; run: (context: RuleContext) => AnyFinding[] } {
  for (const check of checks) {
    const rule = check.rules.find((candidate) => candidate.name === name);
    if (rule)
      return { rule, run: (context) => [...check.check(context)].filter((found) => found.rule === name) };
  }
  throw new Error(`There is no rule '${name}'.`);
}
