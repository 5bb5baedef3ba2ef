import type * as Yaml from 'yaml';
import { lazyLibrary } from '../../support/lazy.js';
import type { RuleContext } from '../context.js';

const PATH = 'pnpm-workspace.yaml';

const yaml = lazyLibrary<typeof Yaml>('yaml');
let lastSound: string | undefined;

/** Without that file no package is known to be a member, and a verdict must not pass over that in silence. */
export function skipUnreadableWorkspace({ before, sources, skip }: RuleContext): void {
  const text = sources.length > 0 ? before.text(PATH) : undefined;
  if (text === undefined || text === lastSound) return;
  if (yaml().parseDocument(text).errors.length === 0) lastSound = text;
  else {
    const reason =
      "It does not parse, so the members' APIs and their imports of each other were not checked.";
    skip({ path: PATH, reason });
  }
}
