import { setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { runAgent } from './example.js';

setTracingDisabled(true);
const [root, script] = process.argv.slice(2);
const model = new ScriptedModel(
  JSON.parse(script).map((step, index) => [
    step ? functionCall(step.name, step.input, { callId: `call${index}` }) : assistantMessage('Done.'),
  ]),
);
const verdict = await runAgent({ root, prompt: 'Do the task.', model });
const requests = model.calls.map(({ request }) => request);
const schemas = Object.fromEntries(requests[0].tools.map(({ name, parameters }) => [name, parameters]));
console.log(
  JSON.stringify({ verdict, schemas, heard: requests.map(({ input }) => JSON.stringify(input.at(-1))) }),
);
