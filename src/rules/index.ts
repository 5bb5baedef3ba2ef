import { agentsFamily } from './agents/index.js';
import { complexityFamily } from './complexity/index.js';
import { contractsFamily } from './contracts/index.js';
import { decisionsFamily } from './decisions/index.js';
import { importsFamily } from './imports/index.js';
import { lostCodeFamily } from './lost-code/index.js';
import { lintFamily } from './lint/index.js';
import { oldTestsFamily } from './old-tests/index.js';
import { patternsFamily } from './patterns/index.js';
import { protectionFamily } from './protection/index.js';
import { asCheck, type Check, checksOfFamilies, type ProcessCheck, type RuleFamily } from './rule.js';
import { secretsFamily } from './secrets/index.js';
import { signatureFamily } from './signature/index.js';
import { syntaxFamily } from './syntax/index.js';
import { typesFamily } from './types/index.js';
import { weakeningFamily } from './weakening/index.js';

const ENFORCEABLE: readonly RuleFamily[] = [
  syntaxFamily,
  protectionFamily,
  agentsFamily,
  signatureFamily,
  complexityFamily,
  importsFamily,
  typesFamily,
  contractsFamily,
  patternsFamily,
  secretsFamily,
  lostCodeFamily,
  weakeningFamily,
  oldTestsFamily,
  lintFamily,
];

/** A decision record's statements are enforced by the other families' rules. */
const FAMILIES = [...ENFORCEABLE, decisionsFamily(checksOfFamilies(ENFORCEABLE))];

export const BUILT_IN_CHECKS: readonly Check[] = checksOfFamilies(FAMILIES);
export const PROCESS_CHECKS: readonly ProcessCheck[] = FAMILIES.flatMap(
  ({ processChecks = [] }) => processChecks,
);
export const INVARIANT_CHECKS: readonly Check[] = FAMILIES.flatMap(({ invariants = [] }) =>
  invariants.map(asCheck),
);

// For `prewrite contracts counterexamples`, which works on the same schemas as the contract rules.
export { type FolderContract, proposeCounterexamples } from './contracts/counterexamples/propose.js';
export { needsTool } from './contracts/load.js';
