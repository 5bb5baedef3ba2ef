export { type Gate, type GateOptions, type GateSettings, openGate } from './engine/open-gate.js';
export { checkPair, checkTrees, type PairInput, type Settings, type TreesInput } from './engine/pure.js';
export type { Change, FileChange } from './files/change.js';
export type { Tree } from './files/tree.js';
export type { Mutation, MutationInvariants } from './mutation/schema.js';
export type { Intent, Invariants } from './mutation/intent.js';
export type { Policy } from './policy/schema.js';
export type { Codebase, ResolvedImport } from './project/codebase.js';
export type { PolicyEvent, RuleContext, SourceChange } from './rules/context.js';
export type { Check, CheckFinding, Rule, RuleInfo } from './rules/rule.js';
export { newNodes } from './rules/sites.js';
export { ArgumentError, PolicyError, PrewriteError } from './support/errors.js';
export { introduced, match, type Matching, type MatchKey, type Similarity } from './support/match.js';
export { positionOf, walk } from './syntax/nodes.js';
export { ts } from './syntax/ts.js';
export type * from './verdict/details.js';
export type { AnyFinding, Finding, FindingFacts, MessageFinding, Severity } from './verdict/finding.js';
export { defineMessages, type Message, type Messages, type Wording } from './verdict/message.js';
export type {
  Diff,
  ExportChange,
  FunctionChange,
  ImportChange,
  Skipped,
  Verdict,
} from './verdict/verdict.js';
export type { Details, GateName, PlainDetails, Position, Violation } from './verdict/violation.js';
