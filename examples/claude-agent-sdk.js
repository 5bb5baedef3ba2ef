// The gate as the only way to write, for the Claude Agent SDK.
import { createSdkMcpServer, query, tool } from '@anthropic-ai/claude-agent-sdk';
import { openTools } from 'prewrite/tool';
import { z } from 'zod';

const MOST_ROUNDS = 3;
const READ_TOOLS = ['Read', 'Grep', 'Glob'];

/** The SDK wants zod. These fields show the model their schemas, and leave the checking to the handler. */
function shapeOf({ properties, required }) {
  return Object.fromEntries(
    Object.entries(properties).map(([key, schema]) => {
      const field = z.unknown().meta(schema);
      return [key, required.includes(key) ? field : field.optional()];
    }),
  );
}

/** Does a task in a project, and gives the verdict on the finished work. */
export async function runAgent({ root, prompt, model }) {
  const { tools, instructions, close } = await openTools({ root });
  const gateTools = Object.values(tools).map(({ name, description, inputSchema, handler }) =>
    tool(name, description, shapeOf(inputSchema), async (input, { signal }) => {
      const { text, isError } = await handler(input, { signal });
      return { content: [{ type: 'text', text }], isError };
    }),
  );

  // The model may stop without calling `finish`, so the runner has the last word.
  let round = 0;
  async function onStop() {
    const { text, isError } = await tools.finish.handler({});
    return isError && ++round < MOST_ROUNDS ? { decision: 'block', reason: text } : {};
  }

  try {
    const options = {
      cwd: root,
      model,
      systemPrompt: instructions,
      // No Edit, Write or Bash, and no settings file that could add a server or a hook.
      tools: READ_TOOLS,
      settingSources: [],
      strictMcpConfig: true,
      mcpServers: { prewrite: createSdkMcpServer({ name: 'prewrite', tools: gateTools, alwaysLoad: true }) },
      allowedTools: ['mcp__prewrite'],
      hooks: { Stop: [{ hooks: [onStop] }] },
    };
    for await (const message of query({ prompt, options })) {
      if (message.type === 'result' && message.is_error) throw new Error(message.result ?? message.subtype);
    }
    return (await tools.finish.handler({})).data;
  } finally {
    await close();
  }
}
