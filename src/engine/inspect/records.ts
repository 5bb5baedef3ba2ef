import { type DecisionRecord, governs, inScope, isAccepted } from '../../decisions/record.js';
import type { StatementCheck } from '../../decisions/statements.js';
import { decisionsIn } from '../../decisions/store.js';
import { layerOf } from '../../policy/layers.js';
import { policyFor } from '../../policy/overrides.js';
import { matchesScope } from '../../support/globs.js';
import { DEFAULT_LIMIT } from '../../syntax/complexity/functions.js';
import type { SessionState } from '../session.js';

function bearsOn(path: string, record: DecisionRecord, check: StatementCheck): boolean {
  const { imports, complexity, patterns, layers = {}, protect = [], api } = check;
  if (matchesScope(path, protect) || matchesScope(path, api?.entryPoints ?? [])) return true;
  return inScope(path, record, check) && Boolean(imports ?? complexity ?? patterns ?? layerOf(path, layers));
}

function recordsOf({ base, policy }: SessionState): DecisionRecord[] {
  return decisionsIn(base, policy).enforceable().filter(isAccepted);
}

/** The accepted records whose scope, or one of whose checks, takes in a file. */
export function recordsFor(state: SessionState, path: string): DecisionRecord[] {
  return recordsOf(state).filter(
    (record) =>
      governs(record, path) ||
      record.statements.some(({ checks }) => checks.some((check) => bearsOn(path, record, check))),
  );
}

export interface Limit {
  readonly max: number;
  readonly severity: 'reject' | 'warn';
}

/** The lowest complexity limit that rejects or, if none does, that warns: the policy's or a record's. */
export function limitFor(state: SessionState, path: string): Limit | undefined {
  const { complexity, severity = {} } = policyFor(state.policy, path);
  const own = {
    max: complexity?.max ?? DEFAULT_LIMIT,
    severity: severity.complexity ?? (complexity?.max === undefined ? 'warn' : 'reject'),
  };
  const decided = recordsOf(state).flatMap((record) =>
    record.statements.flatMap((statement) =>
      statement.checks.flatMap((check) =>
        check.complexity && inScope(path, record, check)
          ? { max: check.complexity.max, severity: statement.severity }
          : [],
      ),
    ),
  );
  const limits = [own, ...decided].filter((limit): limit is Limit => limit.severity !== 'off');
  limits.sort((a, b) => a.max - b.max);
  return limits.find((limit) => limit.severity === 'reject') ?? limits[0];
}
