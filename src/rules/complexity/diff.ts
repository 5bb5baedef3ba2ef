import type { FunctionChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';

export function functionChanges(_context: RuleContext): FunctionChange[] {
  return [];
}
