import { z } from 'zod';
import { locate } from '../../engine/index.js';
import { type FileRules, rulesOf } from '../../engine/inspect/file-rules.js';
import { type FileSymbols, symbolsIn } from '../../engine/inspect/file-symbols.js';
import type { SessionState } from '../../engine/session.js';
import { ArgumentError, messageOf } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { validate } from '../../support/validate.js';
import { jsonSchemaOf, type Tool, type ToolContext } from './definition.js';
import { describeRules, describeSymbols } from './wording.js';

type Asking<Data> = Tool<Data | { readonly error: string }>;

const rulesInput = z.strictObject({
  path: z.string().min(1).describe('The file, relative to the project root.'),
});

const symbolsInput = rulesInput.extend({
  symbol: z
    .string()
    .min(1)
    .optional()
    .describe('`name` or `Class.member`: only this declaration and its members, with its source text.'),
});

interface Question<Input, Data> extends Pick<Tool, 'name' | 'description'> {
  readonly input: z.ZodObject & z.ZodType<Input>;
  readonly answer: (state: SessionState, input: Input) => Data;
  readonly describe: (data: Data) => string;
}

function askingTool<Input extends { path: string }, Data>(
  { session, agent }: ToolContext,
  { input: schema, answer, describe, ...definition }: Question<Input, Data>,
): Asking<Data> {
  async function ask(given: unknown): ReturnType<Asking<Data>['handler']> {
    try {
      const input = validate<z.ZodType<Input>>(
        schema,
        given ?? {},
        (mistakes) => new ArgumentError(`The arguments are malformed: ${mistakes}.`),
      );
      const path = locate(session.checkout.root, input.path);
      if (path === undefined) throw new ArgumentError(`'${input.path}' is not a file inside the project.`);
      const state = await session.state(agent);
      if (state.current.isDirectory(path)) throw new ArgumentError(`'${path}' is a folder. Name a file.`);
      const data = session.checkout.withCaches(() => answer(state, { ...input, path }));
      return { text: printable(describe(data)), data, isError: false };
    } catch (cause) {
      const error = messageOf(cause);
      return { text: printable(error), data: { error }, isError: true };
    }
  }
  return {
    ...definition,
    inputSchema: jsonSchemaOf(schema),
    readOnly: true,
    handler: (given, options) => session.inTurn(() => ask(given), options?.signal),
  };
}

export function askingTools(context: ToolContext): {
  rules: Asking<FileRules>;
  symbols: Asking<FileSymbols>;
} {
  return {
    rules: askingTool(context, {
      name: 'rules',
      description:
        'The rules that govern a file, which need not exist yet: protection, layer, forbidden imports and patterns, complexity limit, ' +
        'public API, data contracts and decision records. Ask before you first change a file.',
      input: rulesInput,
      answer: (state, { path }: z.output<typeof rulesInput>) => rulesOf(state, path),
      describe: describeRules,
    }),
    symbols: askingTool(context, {
      name: 'symbols',
      description:
        'The declarations of a TypeScript or JavaScript file: the names that `modify_symbol` takes, their signatures, ' +
        'whether they are public API, and the complexity of each function.',
      input: symbolsInput,
      answer: (state, { path, symbol }: z.output<typeof symbolsInput>) => symbolsIn(state, path, symbol),
      describe: describeSymbols,
    }),
  };
}
