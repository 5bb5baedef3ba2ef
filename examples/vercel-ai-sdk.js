// The gate as the only way to write, for the Vercel AI SDK.
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { openTools } from 'prewrite/tool';

const MOST_ROUNDS = 3;

/** Does a task in a project, and gives the verdict on the finished work. `readTools` are yours, and must not write. */
export async function runAgent({ root, prompt, model, readTools = {} }) {
  const { tools, instructions, close } = await openTools({ root });
  const gateTools = Object.values(tools).map(({ name, description, inputSchema, handler }) => [
    name,
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: async (input, { abortSignal }) => (await handler(input, { signal: abortSignal })).text,
    }),
  ]);

  try {
    const messages = [{ role: 'user', content: prompt }];
    for (let round = 1; ; round++) {
      const { response } = await generateText({
        model,
        system: instructions,
        messages,
        tools: { ...readTools, ...Object.fromEntries(gateTools) },
        stopWhen: stepCountIs(50),
      });
      // The model may stop without calling `finish`, so the runner has the last word.
      const finish = await tools.finish.handler({});
      if (!finish.isError || round === MOST_ROUNDS) return finish.data;
      messages.push(...response.messages, { role: 'user', content: finish.text });
    }
  } finally {
    await close();
  }
}
