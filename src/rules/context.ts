import { programOf } from '../checker/js/program.js';
import type { Change, FileChange } from '../files/change.js';
import type { History } from '../files/history.js';
import { isSourcePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import type { Intent } from '../mutation/intent.js';
import { isGenerated } from '../policy/generated.js';
import type { Policy } from '../policy/schema.js';
import { type Codebase, codebasesOf } from '../project/codebase.js';
import { isOtherFormat } from '../project/other-formats.js';
import type { Tsconfig } from '../project/tsconfig.js';
import { remember } from '../support/memo.js';
import { whyUnreadable } from '../syntax/readable.js';
import type { ts } from '../syntax/ts.js';
import type { Skipped } from '../verdict/verdict.js';

/** The two syntax trees of a changed file. */
export interface SourceChange {
  readonly path: string;
  readonly movedFrom?: string;
  /** Undefined for a new or moved file. It holds what the parser could recover if the file was broken. */
  readonly before: ts.SourceFile | undefined;
  /** Undefined for a deleted file. */
  readonly after: ts.SourceFile | undefined;
}

export type PolicyEvent = 'adoption' | 'repair';

export type Authority = 'policy' | 'record';

/**
 * How the old tests behind a line of a file did on the new code. Undefined where they showed nothing.
 *
 * @internal
 */
export type OldTestsOutcome = (line: number) => 'passed' | 'failed' | undefined;

/** All that a rule can see. */
export interface RuleContext {
  readonly change: Change;
  readonly before: Codebase;
  readonly after: Codebase;
  /**
   * The tree that the latest step started from, if that is not the base.
   *
   * @internal
   */
  readonly previous?: Tree;
  readonly policy: Policy;
  readonly intent: Intent;
  /** Set when the change brings the project's first policy, or mends a broken one, which nobody could have approved. */
  readonly policyEvent?: PolicyEvent;
  /**
   * What states the `policy` in force.
   *
   * @internal
   */
  readonly authority: Authority;
  /**
   * Limits the API comparison to the entry points of one package.
   *
   * @internal
   */
  readonly packageName?: string;
  /**
   * Undefined outside a repository.
   *
   * @internal
   */
  readonly history?: History;
  /** The changed files, less lockfiles, generated ones, and those that only share TypeScript's extension. */
  readonly authored: readonly FileChange[];
  /** The authored TypeScript and JavaScript files, less those whose after side does not parse. */
  readonly sources: readonly SourceChange[];
  /** A type checker for the after side of one of the `sources`. It is costly, so ask only about what is new. */
  readonly typeChecker: (path: string) => ts.TypeChecker;
  /** Records something that applies here and was not checked. */
  readonly skip: (skipped: Skipped) => void;
  /**
   * Whether the tools under the policy's `run` are run or passed over. Undefined in a step, where they do not apply.
   *
   * @internal
   */
  readonly tools?: 'run' | 'skip';
  /**
   * Whether more steps follow, so that an unfinished finding only warns.
   *
   * @internal
   */
  readonly partial?: boolean;
  /**
   * Records how the old version of a file's tests did on the new code, which settles the guesses about that file.
   *
   * @internal
   */
  readonly noteOldTests: (path: string, outcome: OldTestsOutcome) => void;
}

/** @internal */
export type ContextSettings = Pick<
  RuleContext,
  'change' | 'previous' | 'policy' | 'policyEvent' | 'packageName' | 'history' | 'tools' | 'partial'
> &
  Partial<Pick<RuleContext, 'intent'>>;

/** @internal */
export function createContext(
  settings: ContextSettings,
  skip: RuleContext['skip'],
  noteOldTests: RuleContext['noteOldTests'],
): RuleContext {
  const { change, previous, policy, policyEvent, packageName, intent = {} } = settings;
  const { before, after } = codebasesOf(change);
  const authored = change.files.filter(
    (file) => !isGenerated(file.path, policy, change.before) && !isOtherFormat(file, after),
  );
  const sources = authored.flatMap((file): SourceChange[] => {
    const { path, movedFrom } = file;
    if (!isSourcePath(path) || (file.after !== null && whyUnreadable(path, file.after))) return [];
    const oldFault = file.before === null ? undefined : whyUnreadable(path, file.before);
    const wasParsed = oldFault === undefined || oldFault.cause === 'syntax';
    return [
      { path, movedFrom, before: wasParsed ? before.syntax(path) : undefined, after: after.syntax(path) },
    ];
  });
  const checkers = new Map<Tsconfig, ts.TypeChecker>();
  const typeChecker = (path: string): ts.TypeChecker => {
    const { tsconfigs } = after.resolver;
    const config = tsconfigs.governing(path);
    const roots = sources
      .filter((source) => source.after && tsconfigs.governing(source.path) === config)
      .map((source) => source.path);
    return remember(checkers, config, () => programOf(after, roots).getTypeChecker());
  };
  const authority = 'policy';
  return {
    change,
    before,
    after,
    previous,
    policy,
    intent,
    policyEvent,
    authority,
    packageName,
    history: settings.history,
    authored,
    sources,
    typeChecker,
    skip,
    tools: settings.tools,
    partial: settings.partial,
    noteOldTests,
  };
}
