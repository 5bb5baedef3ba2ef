import { withGroupedWarnings } from '../grouping.js';
import type { RuleFamily } from '../rule.js';
import { appendOnly, migrationEdited } from './append-only.js';
import { conflictMarker, whitespace } from './lines.js';
import { markedGenerated } from './marked-generated.js';
import { protectedPath } from './protected-path.js';

export const protectionFamily: RuleFamily = {
  checks: [
    protectedPath,
    markedGenerated,
    appendOnly,
    migrationEdited,
    conflictMarker,
    withGroupedWarnings(whitespace),
  ],
};
