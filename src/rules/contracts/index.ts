import type { RuleFamily } from '../rule.js';
import { dataSyntax } from './data-syntax.js';
import { newDependency } from './dependencies/rule.js';

export const contractsFamily: RuleFamily = { rules: [dataSyntax, newDependency] };
