import type { RuleFamily } from '../rule.js';
import { codeElided } from './elided.js';
import { ignoredValuesLost } from './ignored-values.js';
import { codeStubbed, fakeImplementation } from './stubs.js';
import { errorSwallowed } from './swallowed.js';

export const lostCodeFamily: RuleFamily = {
  checks: [codeElided, ignoredValuesLost, codeStubbed, fakeImplementation, errorSwallowed],
};
