import type { ExportChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';

export function exportChanges(_context: RuleContext): ExportChange[] {
  return [];
}
