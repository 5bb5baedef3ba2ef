import type { DataDetails, WeakeningDetails } from '../../verdict/details/contracts.js';
import type { Finding } from '../../verdict/finding.js';

/** A finding, with the name of the rule that reports it. One review of a contract serves all of its rules. */
export type ContractFinding = Finding &
  (Omit<DataDetails, 'gate'> | Omit<WeakeningDetails, 'gate'> | { readonly rule: 'contract-error' });
