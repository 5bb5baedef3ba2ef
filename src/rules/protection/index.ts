import type { RuleFamily } from '../rule.js';
import { conflictMarker, whitespace } from './lines.js';
import { protectedPath } from './protected-path.js';

export const protectionFamily: RuleFamily = { checks: [protectedPath, conflictMarker, whitespace] };
