import { MockLanguageModelV3 } from 'ai/test';
import { runAgent } from './example.js';

const [root, script] = process.argv.slice(2);
const steps = JSON.parse(script);
const model = new MockLanguageModelV3({
  doGenerate: async () => {
    const step = steps.shift();
    const call = step && {
      toolCallId: `call${steps.length}`,
      toolName: step.name,
      input: JSON.stringify(step.input),
    };
    return {
      content: [call ? { type: 'tool-call', ...call } : { type: 'text', text: 'Done.' }],
      finishReason: { unified: call ? 'tool-calls' : 'stop' },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
      warnings: [],
    };
  },
});
const verdict = await runAgent({ root, prompt: 'Do the task.', model });
const calls = model.doGenerateCalls;
const schemas = Object.fromEntries(calls[0].tools.map(({ name, inputSchema }) => [name, inputSchema]));
console.log(
  JSON.stringify({ verdict, schemas, heard: calls.map(({ prompt }) => JSON.stringify(prompt.at(-1))) }),
);
