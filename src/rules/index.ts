import type { Details } from '../verdict/violation.js';
import { agentsFamily } from './agents/index.js';
import { complexityFamily } from './complexity/index.js';
import { contractsFamily } from './contracts/index.js';
import { decisionsFamily } from './decisions/index.js';
import { importsFamily } from './imports/index.js';
import { patternsFamily } from './patterns/index.js';
import { protectionFamily } from './protection/index.js';
import type { ProcessRule, Rule, RuleFamily } from './rule.js';
import { signatureFamily } from './signature/index.js';
import { syntaxFamily } from './syntax/index.js';
import { typesFamily } from './types/index.js';
import { weakeningFamily } from './weakening/index.js';

const FAMILIES: readonly RuleFamily[] = [
  syntaxFamily,
  protectionFamily,
  agentsFamily,
  signatureFamily,
  complexityFamily,
  importsFamily,
  typesFamily,
  contractsFamily,
  patternsFamily,
  weakeningFamily,
  decisionsFamily,
];

export const BUILT_IN_RULES: readonly Rule<Details>[] = FAMILIES.flatMap((family) => family.rules ?? []);
export const PROCESS_RULES: readonly ProcessRule<Details>[] = FAMILIES.flatMap(
  (family) => family.processRules ?? [],
);
export const INVARIANT_RULES: readonly Rule<Details>[] = FAMILIES.flatMap(
  (family) => family.invariantRules ?? [],
);
