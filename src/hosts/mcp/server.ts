import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { MAX_FILE_BYTES } from '../../engine/index.js';
import { ArgumentError } from '../../support/errors.js';
import { findRoot } from '../../support/find-root.js';
import { VERSION } from '../../support/installation.js';
import { printable } from '../../support/terminal.js';
import type { Tool } from '../tool/definition.js';
import { openTools, type Toolbox } from '../tool/toolbox.js';

export interface McpOptions {
  readonly root?: string;
  readonly base?: string;
  readonly agent?: string;
}

/** Room for the largest file that the gate reads, with JSON's escapes. */
const MAX_MESSAGE_BYTES = 2 * MAX_FILE_BYTES;

/** Lists the tool's schema and checks nothing, so that a malformed call gets the tool's own answer. */
function advertised({ inputSchema }: Tool): StandardSchemaWithJSON {
  const convert = (): Record<string, unknown> => ({ ...inputSchema });
  return {
    '~standard': {
      version: 1,
      vendor: 'prewrite',
      validate: (value) => ({ value }),
      jsonSchema: { input: convert, output: convert },
    },
  };
}

function serverOf({ tools, instructions }: Toolbox): McpServer {
  const server = new McpServer({ name: 'prewrite', version: VERSION }, { instructions });
  for (const tool of Object.values<Tool>(tools)) {
    const { name, description, readOnly, handler } = tool;
    const annotations = { readOnlyHint: readOnly, destructiveHint: !readOnly, openWorldHint: false };
    server.registerTool(
      name,
      { description, annotations, inputSchema: advertised(tool) },
      async (input, call) => {
        const { text, data, textOnly, isError } = await handler(input, { signal: call.mcpReq.signal });
        // Some clients show the model the structured content alone.
        return { content: [{ type: 'text', text }], structuredContent: { ...data, ...textOnly }, isError };
      },
    );
  }
  return server;
}

/** Some clients start their servers in the home folder or at the top of the disk, and mean no project by it. */
function rootAround(folder: string): string {
  const root = findRoot(folder) ?? folder;
  if (root !== homedir() && root !== dirname(root)) return root;
  throw new ArgumentError(`There is no project around ${folder}. Name one with --root.`);
}

/** Serves on standard input and output, until the input closes. */
export async function serveMcp({ root = rootAround(process.cwd()), base, agent }: McpOptions): Promise<void> {
  const toolbox = await openTools({ root, base, agent });
  const { stdin, stdout, stderr } = process;
  const transport = new StdioServerTransport(stdin, stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  serveStdio(() => serverOf(toolbox), {
    transport,
    onerror: ({ message }) => stderr.write(`prewrite: ${printable(message)}\n`),
  });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  stdin.destroy();
  await toolbox.close();
}
