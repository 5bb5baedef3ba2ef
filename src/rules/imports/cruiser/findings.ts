import { excerpt } from '../../../support/text.js';
import type { CruiserDetails } from '../../../verdict/details/boundary.js';
import type { FindingOf } from '../../rule.js';
import { describeCycle } from '../graph.js';
import type { Breach } from './breaches.js';
import type { CruiserRule } from './config.js';

export type Finding = FindingOf<CruiserDetails>;

const COMMENT_LENGTH = 600;

function verdictOf(
  { name, severity, comment }: Breach['rule'],
  advice: string,
): Pick<Finding, 'cruiserRule' | 'severity' | 'hint'> {
  return {
    cruiserRule: name,
    severity: severity === 'error' ? 'reject' : 'warn',
    hint: comment ? excerpt(comment, COMMENT_LENGTH) : advice,
  };
}

export function breachFinding({ rule, dependency, cycle }: Breach): Finding {
  const { link, resolved, types, couldNotResolve } = dependency;
  const destination = couldNotResolve ? 'cannot be resolved' : `leads to ${resolved} (${types.join(', ')})`;
  return {
    path: link.importer,
    ...link.position(),
    ...verdictOf(
      rule,
      'Remove the import, or reach what you need through a module that this file may import.',
    ),
    error: `The dependency-cruiser rule '${rule.name}' is broken: '${link.specifier}' ${cycle ? `closes the cycle ${describeCycle(cycle)}` : destination}.`,
    form: `${rule.name} ${resolved}`,
    // A later step can add the file or the package.json entry, or open the cycle.
    unfinished: couldNotResolve || cycle !== undefined || types.includes('npm-no-pkg'),
    specifier: link.specifier,
    resolved,
    cycle,
  };
}

export function orphanFinding(path: string, rule: CruiserRule): Finding {
  return {
    path,
    ...verdictOf(rule, 'Import the file where it is needed, or delete it.'),
    error: `The dependency-cruiser rule '${rule.name}' is broken: ${rule.from.orphan ? 'the file imports nothing, and nothing imports it' : 'the file is no longer an orphan'}.`,
    form: rule.name,
    unfinished: true,
  };
}
