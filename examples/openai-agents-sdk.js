// The gate as the only way to write, for the OpenAI Agents SDK.
import { Agent, run, tool, user } from '@openai/agents';
import { openTools } from 'prewrite/tool';

const MOST_ROUNDS = 3;

/** Does a task in a project, and gives the verdict on the finished work. `readTools` are yours, and must not write. */
export async function runAgent({ root, prompt, model, readTools = [] }) {
  const { tools, instructions, close } = await openTools({ root });
  const gateTools = Object.values(tools).map(({ name, description, inputSchema, handler }) =>
    tool({
      name,
      description,
      // Strict mode has no optional fields. The handler checks the arguments itself.
      strict: false,
      parameters: { ...inputSchema, additionalProperties: true },
      execute: async (input) => (await handler(input)).text,
    }),
  );

  try {
    const agent = new Agent({ name: 'Coder', model, instructions, tools: [...readTools, ...gateTools] });
    let input = [user(prompt)];
    for (let round = 1; ; round++) {
      const { history } = await run(agent, input, { maxTurns: 50 });
      // The model may stop without calling `finish`, so the runner has the last word.
      const finish = await tools.finish.handler({});
      if (!finish.isError || round === MOST_ROUNDS) return finish.data;
      input = [...history, user(finish.text)];
    }
  } finally {
    await close();
  }
}
