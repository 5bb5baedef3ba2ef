import type { RuleFamily } from '../rule.js';
import { conflictMarker, whitespace } from './lines.js';
import { protectedPathRule } from './protected-path.js';

export const protectionFamily: RuleFamily = { rules: [protectedPathRule(), conflictMarker, whitespace] };
