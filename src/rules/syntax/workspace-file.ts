import { readData } from '../../data/read.js';
import type { RuleContext } from '../context.js';

const PATH = 'pnpm-workspace.yaml';

/** Without that file no package is known to be a member, and a verdict must not pass over that in silence. */
export function skipUnreadableWorkspace({ before, sources, skip }: RuleContext): void {
  const text = sources.length > 0 ? before.text(PATH) : undefined;
  const file = text === undefined ? undefined : readData(text, 'yaml');
  if (!file || (!file.fault && file.duplicates.length === 0)) return;
  skip({
    path: PATH,
    reason: "It does not parse, so the members' APIs and their imports of each other were not checked.",
  });
}
