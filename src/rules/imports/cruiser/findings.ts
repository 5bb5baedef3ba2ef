import type { CruiserDetails } from '../../../verdict/details.js';
import type { FindingOf } from '../../rule.js';
import { MESSAGES } from '../messages.js';
import type { Breach } from './breaches.js';
import type { CruiserRule } from './config.js';

export type CruiserFinding = FindingOf<CruiserDetails> & Pick<CruiserDetails, 'rule'>;

function reportedAs({
  name,
  severity,
}: Breach['rule']): Pick<CruiserFinding, 'rule' | 'cruiserRule' | 'severity'> {
  return {
    rule: 'dependency-cruiser',
    cruiserRule: name,
    severity: severity === 'error' ? 'reject' : 'warn',
  };
}

export function breachFinding({ rule, dependency, cycle }: Breach): CruiserFinding {
  const { name, comment } = rule;
  const { link, resolved, types, couldNotResolve } = dependency;
  const { specifier } = link;
  return {
    path: link.importer,
    ...link.position(),
    ...reportedAs(rule),
    message: MESSAGES.cruiserDependency({
      name,
      comment,
      specifier,
      resolved: couldNotResolve ? undefined : resolved,
      types,
      cycle,
    }),
    form: `${name} ${resolved}`,
    // A later step can add the file or the package.json entry, or open the cycle.
    unfinished: couldNotResolve || cycle !== undefined || types.includes('npm-no-pkg'),
    specifier,
    resolved,
    cycle,
  };
}

export function orphanFinding(path: string, rule: CruiserRule): CruiserFinding {
  const { name, comment, from } = rule;
  const message = MESSAGES.cruiserOrphan({ name, comment, isOrphan: from.orphan });
  return { path, ...reportedAs(rule), message, form: name, unfinished: true };
}
