export type { Codebase, ResolvedImport } from './project/codebase.js';
export { positionOf, walk } from './syntax/nodes.js';
export { ts } from './syntax/ts.js';
export * from './engine/index.js';
export { checkPair, checkTrees, type PairInput, type Settings, type TreesInput } from './engine/pure.js';
export type { Policy } from './policy/schema.js';
export type { RuleContext, SourceChange } from './rules/context.js';
export type { Rule } from './rules/rule.js';
export { ArgumentError, PolicyError, PrewriteError } from './support/errors.js';
export type { Change, FileChange } from './files/change.js';
export type { Tree } from './files/tree.js';
export type { Finding, Severity } from './verdict/finding.js';
export type {
  Diff,
  ExportChange,
  FunctionChange,
  ImportChange,
  Skipped,
  Verdict,
} from './verdict/verdict.js';
export type { GateName, Position, Violation } from './verdict/violation.js';
