import { randomUUID } from 'node:crypto';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { textsIn } from '../../src/support/record.js';

export interface Call {
  name: string;
  /** A string is the free text of a custom tool. */
  input: object | string;
  namespace?: string;
}

/** What the model does next: it answers in words, or calls tools. */
export type Turn = string | Call[];

export interface Request {
  /** All that the conversation has gained since the model last spoke. */
  heard: string;
  respond: (turn: Turn) => void;
}

interface Protocol {
  path: RegExp;
  conversation: (body: any) => any[];
  isModels: (item: any) => boolean;
  offersTools: (body: any) => boolean;
  events: (turn: Turn) => any[];
}

const newId = (kind: string) => `${kind}_${randomUUID().replaceAll('-', '')}`;
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function anthropicBlock(part: string | Call, index: number) {
  const [content_block, delta] =
    typeof part === 'string'
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: part },
        ]
      : [
          { type: 'tool_use', id: newId('toolu'), name: part.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(part.input) },
        ];
  return [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

const anthropic: Protocol = {
  path: /\/messages$/,
  conversation: (body) => body.messages,
  isModels: ({ role }) => role === 'assistant',
  offersTools: ({ tools }) => tools?.length > 0,
  events: (turn) => [
    {
      type: 'message_start',
      message: {
        type: 'message',
        id: newId('msg'),
        role: 'assistant',
        model: 'scripted',
        content: [],
        usage,
      },
    },
    ...[turn].flat().flatMap(anthropicBlock),
    {
      type: 'message_delta',
      delta: { stop_reason: typeof turn === 'string' ? 'end_turn' : 'tool_use' },
      usage,
    },
    { type: 'message_stop' },
  ],
};

function openAiItem(part: string | Call) {
  if (typeof part === 'string')
    return {
      type: 'message',
      id: newId('msg'),
      role: 'assistant',
      status: 'completed',
      content: [{ type: 'output_text', text: part, annotations: [] }],
    };
  const { input, ...named } = part;
  const form =
    typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) };
  return { id: newId('item'), call_id: newId('call'), status: 'completed', ...named, ...form };
}

const openAi: Protocol = {
  path: /\/responses$/,
  conversation: ({ input }) => input.filter(({ tools }) => !tools),
  isModels: ({ role, type = '' }) => role === 'assistant' || type.endsWith('_call'),
  offersTools: (body) => [body, ...body.input].some(({ tools }) => tools?.length > 0),
  events(turn) {
    const output = [turn].flat().map(openAiItem);
    const response = { object: 'response', id: newId('resp'), model: 'scripted', created_at: 0 };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
      ...output.flatMap((item, output_index) =>
        ['added', 'done'].map((state) => ({ type: `response.output_item.${state}`, output_index, item })),
      ),
      { type: 'response.completed', response: { ...response, status: 'completed', output, usage } },
    ];
  },
};

const google: Protocol = {
  path: /generateContent$/i,
  conversation: (body) => body.contents,
  isModels: ({ role }) => role === 'model',
  offersTools: ({ tools = [] }) => tools.some((tool) => tool.functionDeclarations?.length > 0),
  events(turn) {
    const parts = [turn]
      .flat()
      .map((part) =>
        typeof part === 'string' ? { text: part } : { functionCall: { name: part.name, args: part.input } },
      );
    return [
      {
        candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
        usageMetadata: { totalTokenCount: 2 },
      },
    ];
  },
};

function stream(response: ServerResponse, events: any[]) {
  response.setHeader('content-type', 'text/event-stream');
  for (const event of events)
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end();
}

/** The prompt by which the model knows which agent it is. */
export const promptFor = (agent: string) => `Work as agent:${agent}.`;

/** Serves the three providers' protocols on loopback, and hands each agent's requests to `onRequest`. */
export async function serveModel(onRequest: (agent: string, request: Request) => void): Promise<string> {
  const server = createServer((request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const protocol =
      request.method === 'POST' && [anthropic, openAi, google].find((known) => known.path.test(path));
    if (!protocol) return void response.writeHead(404).end('{}');
    void json(request).then((body) => {
      const items = protocol.conversation(body);
      const prompts = textsIn(items.filter((item) => !protocol.isModels(item))).join('\n');
      const agent = [...prompts.matchAll(/Work as agent:(\w+)/g)].at(0)?.[1];
      const respond = (turn: Turn) => stream(response, protocol.events(turn));
      // A title or a summary is asked for without tools.
      if (agent === undefined || !protocol.offersTools(body)) return respond('{}');
      onRequest(agent, {
        heard: textsIn(items.slice(items.findLastIndex(protocol.isModels) + 1)).join('\n'),
        respond,
      });
    });
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
