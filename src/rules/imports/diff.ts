import type { ImportChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';

export function importChanges(_context: RuleContext): ImportChange[] {
  return [];
}
