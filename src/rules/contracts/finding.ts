import type { DataDetails, WeakeningDetails } from '../../verdict/details.js';
import type { MessageFinding } from '../../verdict/finding.js';

/** A finding of one of the rules that the review of a contract serves. */
export type ContractFinding = MessageFinding &
  (Omit<DataDetails, 'gate'> | Omit<WeakeningDetails, 'gate'> | { readonly rule: 'contract-error' });
