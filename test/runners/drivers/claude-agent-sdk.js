import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { runAgent } from './example.js';

const PREFIX = 'mcp__prewrite__';
const [root, script] = process.argv.slice(2);
const steps = JSON.parse(script);
const requests = [];
const strays = [];

function eventsOf(step, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = step
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: PREFIX + step.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

async function answer(request, response) {
  if (request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
  const body = await json(request);
  // A request without tools is the SDK's own, such as for a title.
  const step = body.tools?.length ? (requests.push(body), steps.shift()) : null;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of eventsOf(step, requests.length))
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return response.end();
}

const server = createServer((request, response) => void answer(request, response));
// It is the proxy too, so that a request for any other host ends here and is seen.
server.on('connect', ({ url }, socket) => {
  strays.push(url);
  socket.destroy();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const address = `http://127.0.0.1:${server.address().port}`;
Object.assign(process.env, {
  ANTHROPIC_BASE_URL: address,
  ANTHROPIC_API_KEY: 'dummy',
  CLAUDE_CONFIG_DIR: `${process.env.HOME}/claude`,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_AUTOUPDATER: '1',
  HTTP_PROXY: address,
  HTTPS_PROXY: address,
  NO_PROXY: '127.0.0.1',
});

const verdict = await runAgent({ root, prompt: 'Do the task.', model: 'scripted' });
server.close().closeAllConnections();
const loaded = requests[0].tools.filter((tool) => !tool.defer_loading);
const schemas = Object.fromEntries(loaded.map((tool) => [tool.name.replace(PREFIX, ''), tool.input_schema]));
const heard = requests.map(({ messages }) =>
  JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
);
console.log(JSON.stringify({ verdict, schemas, heard, strays }));
