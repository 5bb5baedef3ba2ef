import { type Codebase, codebasesOf } from '../project/codebase.js';
import { whyUnreadable } from '../syntax/readable.js';
import type { ts } from '../syntax/ts.js';
import { isGenerated } from '../policy/generated.js';
import type { Policy } from '../policy/schema.js';
import type { Change, FileChange } from '../files/change.js';
import { isSourcePath } from '../files/paths.js';
import type { Skipped } from '../verdict/verdict.js';
import type { Intent } from '../mutation/intent.js';

/** The two syntax trees of a changed file. */
export interface SourceChange {
  readonly path: string;
  readonly movedFrom?: string;
  /** Undefined for a new or moved file. It holds what the parser could recover if the file was broken. */
  readonly before: ts.SourceFile | undefined;
  /** Undefined for a deleted file. */
  readonly after: ts.SourceFile | undefined;
}

/** All that a rule can see. */
export interface RuleContext {
  readonly change: Change;
  readonly before: Codebase;
  readonly after: Codebase;
  readonly policy: Policy;
  readonly intent: Intent;
  /** The changed files, less lockfiles and generated ones. */
  readonly authored: readonly FileChange[];
  /** The authored TypeScript and JavaScript files, less those whose after side does not parse. */
  readonly sources: readonly SourceChange[];
  /** Records something that applies here and was not checked. */
  readonly skip: (skipped: Skipped) => void;
}

export function createContext(
  change: Change,
  policy: Policy,
  intent: Intent,
  skip: RuleContext['skip'],
): RuleContext {
  const { before, after } = codebasesOf(change);
  const authored = change.files.filter((file) => !isGenerated(file.path, policy, change.before));
  const sources = authored.flatMap((file): SourceChange[] => {
    const { path, movedFrom } = file;
    if (!isSourcePath(path) || (file.after !== null && whyUnreadable(path, file.after))) return [];
    const oldFault = file.before === null ? undefined : whyUnreadable(path, file.before);
    const wasParsed = oldFault === undefined || oldFault.cause === 'syntax';
    return [
      { path, movedFrom, before: wasParsed ? before.syntax(path) : undefined, after: after.syntax(path) },
    ];
  });
  return { change, before, after, policy, intent, authored, sources, skip };
}
