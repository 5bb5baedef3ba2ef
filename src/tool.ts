export type { JsonObjectSchema, Tool, ToolResult } from './hosts/tool/definition.js';
export type { FileRules, GoverningRecord } from './engine/inspect/file-rules.js';
export type { FileSymbols, SymbolSummary } from './engine/inspect/file-symbols.js';
export { openTools, type Toolbox, type ToolSettings } from './hosts/tool/toolbox.js';
