import { matchesScope } from '../support/globs.js';
import type { Policy } from './schema.js';

/** The policy as it applies to one file. */
export function policyFor(policy: Policy, path: string): Policy {
  return (policy.overrides ?? [])
    .filter((override) => matchesScope(path, override.files))
    .reduce<Policy>(
      (merged, { complexity, severity }) => ({
        ...merged,
        complexity: { ...merged.complexity, ...complexity },
        severity: { ...merged.severity, ...severity },
      }),
      policy,
    );
}
