import type { HeadMark } from '../../files/upstream.js';
import type { Verdict } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import type { Approvable } from '../approvals/rejections.js';

/** A text in the store; null is no such file. */
export type TextId = string | null;

export interface TextChange {
  readonly from: TextId;
  readonly to: TextId;
}

/** Who made a call. The main agent of a run has no id, and mostly no name. */
export interface Writer {
  readonly session: string;
  readonly agentId?: string;
  readonly agentName?: string;
}

/** A file that a run has changed. */
export interface RunFile {
  /** The text in the run's base. */
  original: TextId;
  /** The text when it was last accounted for. */
  latest: TextId;
  /** Others' edits that overlap the run's own, and so could not be merged into `original`. */
  overlaps: TextChange[];
  /** For each subagent or named agent that wrote to it, the text that it found. */
  writers: { readonly writer: Writer; readonly found: TextId }[];
  /** Some of it changed while a command ran, so the user may have done that. */
  isUnsure?: boolean;
}

/** Changes that can be taken out of the checkout, to give a base. */
export interface ChangeSet {
  readonly files: Map<string, RunFile>;
  /** The ids of the violations that others' overlapping edits brought. */
  readonly excused: Set<string>;
  /** The changes that a stash or a switch of branch took away and may bring back, with the file's text since. */
  withdrawn?: Map<string, { latest: TextId; versions: RunFile[] }>;
}

/** What is kept of a value in a git-ignored settings file. */
export interface ValueMark {
  readonly path: string;
  readonly key: string;
  readonly hash: string;
  /** Its line is commented out. */
  readonly isOff?: true;
}

/** All that is kept about one agent run in one checkout. */
export interface RunState extends ChangeSet {
  /** Its changes since the person's latest prompt, if it had written tests by then. */
  sincePrompt?: ChangeSet;
  /** The tests from before that prompt that it was last found to have weakened. */
  weakened?: string[];
  /** Its changes with those between its calls, which are the user's or a background process's. */
  withUnexplained?: ChangeSet & { isJudged?: boolean };
  /** What damage has taken of its record, until that is made up for. */
  loss?: 'all' | 'recent';
  /** When its record was last known to have no gap. */
  completeAt?: number;
  wasDamaged?: boolean;
  /** The paths of the decision records that it has read. */
  readonly consulted: Set<string>;
  /** How far each transcript has been read, in bytes. */
  readonly transcripts: Map<string, number>;
  /** The approval records that a host's prompt made while one of its commands ran, and may be that command's doing. */
  readonly distrusted: Map<string, TextId>;
  readonly toldModel: Set<string>;
  readonly toldPerson: Set<string>;
  /** How often in a row each agent has been sent back, by its id. */
  readonly sentBack: Map<string, number>;
  /** For each agent, a finish's verdict that came after the hook's deadline, and the changes that it is about. */
  unheard?: Map<string, { readonly changes: string; readonly verdict: Verdict }>;
  /** Tells its own commits from others'. It holds for as long as nobody else moves HEAD from `head`. */
  commits?: { readonly mark: HeadMark; readonly head: HeadMark };
  /** What its commands have done to the hooks in git-ignored settings, as digests. */
  rewired?: Map<string, { readonly from: string; readonly to: string }>;
  /** The values in git-ignored files that its commands have added, and those that they have dropped. */
  values?: { readonly own: readonly ValueMark[]; readonly lost: readonly ValueMark[] };
  /** The calls that ran after a question, until the host has recorded who answered it. */
  answered?: AnsweredCall[];
  /** When the latest of its commands ended. */
  commandEndedAt?: number;
  /** Whether its host has reported the end of a call. If so, a call that never ends was never run. */
  hearsEnds: boolean;
  /** Whether it has changed something that was not judged beforehand. */
  hasNews: boolean;
}

export interface AnsweredCall {
  readonly id?: string;
  /** Where the host records who answered. */
  readonly transcript?: string;
  readonly approves: readonly Approvable[];
  readonly reason: string;
  readonly askedAt?: number;
  /** Whether a hook has waited for that record in vain. */
  isOverdue?: boolean;
}

export function newRun(): RunState {
  return {
    files: new Map(),
    consulted: new Set(),
    transcripts: new Map(),
    excused: new Set(),
    distrusted: new Map(),
    toldModel: new Set(),
    toldPerson: new Set(),
    sentBack: new Map(),
    hearsEnds: false,
    hasNews: false,
    completeAt: Date.now(),
  };
}

/** A call that has been let through, and whose end has not been reported. */
export interface OpenCall extends Writer {
  readonly id?: string;
  /** Tells calls apart where the host gives no id. */
  readonly signature: string;
  /** Tells apart two writes to the same files. */
  readonly input?: string;
  readonly startedAt: number;
  /** What a write is expected to do. A command has none. */
  readonly writes?: Map<string, TextChange & { landed?: boolean }>;
  /** The violations that were put to the person, and the warnings for the model. */
  readonly asked?: readonly Violation[];
  readonly warnings?: readonly Violation[];
  /** For a command that is `prewrite approve`: what the person was asked to approve, and why. */
  readonly approval?: Pick<AnsweredCall, 'approves' | 'reason'>;
  /** Whether another write of its agent was open beside it, so that its warnings may not hold on the disk. */
  isStacked?: boolean;
  /** For a command: the yeses at a host's prompt that were recorded while it may have been running. */
  readonly approvalsMeanwhile?: string[];
  /** For a command: whether it names `prewrite approve`, and the records that it has made if it turns out to have run. */
  readonly mayApprove?: boolean;
  approvals?: Map<string, { readonly record: string; readonly at: number }>;
  /** For a command: the changes that other events have put down to it. */
  credited?: Map<string, TextChange>;
  /** For a command: the hooks that it found in git-ignored settings, as digests. */
  readonly wiring?: Map<string, string>;
  /** For a command: the values that it found in git-ignored files. */
  readonly values?: readonly ValueMark[];
}

/** The checkout at its last event: a commit, and the files that differed from it. */
export interface StoredSnapshot {
  readonly head?: HeadMark;
  readonly stashes?: readonly string[];
  readonly files: Map<string, TextId>;
}
