import { z } from 'zod';
import type { FileRules } from '../../engine/inspect/file-rules.js';
import type { FileSymbols } from '../../engine/inspect/file-symbols.js';
import { type GateSettings, settingsSchema } from '../../engine/open-gate.js';
import { openSession } from '../../engine/session.js';
import { ArgumentError } from '../../support/errors.js';
import { validate } from '../../support/validate.js';
import type { Verdict } from '../../verdict/verdict.js';
import { askingTools } from './asking-tools.js';
import type { Tool } from './definition.js';
import { judgingTools } from './judging-tools.js';

export interface ToolSettings extends GateSettings {
  /** The writer's name. It is the runner's to give, and no call can change it. */
  readonly agent?: string;
}

/** A project on disk, as tools for a model. Calls may overlap, and are answered in turn. */
export interface Toolbox {
  readonly tools: {
    readonly check: Tool<Verdict>;
    readonly apply: Tool<Verdict>;
    readonly finish: Tool<Verdict>;
    readonly rules: Tool<FileRules | { readonly error: string }>;
    readonly symbols: Tool<FileSymbols | { readonly error: string }>;
  };
  /** How to use the tools, for a system prompt. */
  readonly instructions: string;
  /** Waits for the calls under way, then ends the gate's processes. */
  readonly close: () => Promise<void>;
}

const INSTRUCTIONS =
  "Change this project's files only with the `apply` tool, which judges a change before it writes. " +
  'Before you first change a file, ask `rules` what governs it and `symbols` what it declares. ' +
  'Send the edits that belong together as one list, or mark each step `partial`. ' +
  'When a change is rejected, make the fix that the verdict gives. If the violation is what the user asked for, ' +
  'tell them its id: only a person can approve it, with `prewrite approve ID --reason TEXT`. ' +
  'Call `finish` before you report that you are done.';

const toolSettingsSchema = settingsSchema.extend({ agent: z.string().min(1).optional() });

export async function openTools(settings: ToolSettings): Promise<Toolbox> {
  validate(toolSettingsSchema, settings, (mistakes) => new ArgumentError(`openTools: ${mistakes}.`));
  const session = await openSession(settings);
  const context = { session, agent: settings.agent };
  return {
    tools: { ...judgingTools(context), ...askingTools(context) },
    instructions: INSTRUCTIONS,
    close: () => session.close(),
  };
}
