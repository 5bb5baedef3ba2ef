import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Verdict } from 'prewrite';
import { expect, onTestFinished } from 'vitest';
import { BIN } from '../support/project.js';

/** A real client with the built server behind it. */
export async function connect(cwd: string, args: string[] = [], options = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', ...args], cwd, env }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input?: Record<string, unknown>) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    const { outcome = '', witnesses: _witnesses, ...data } = structuredContent as any;
    expect(text).toContain(outcome);
    return { text, data: data as Verdict, isError };
  }
  return { client, call };
}
