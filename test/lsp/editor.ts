import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createMessageConnection, type PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { BIN } from '../support/project.js';

export const PATIENCE = { timeout: 60_000 };

/** An editor with the built server behind it. Like a real one, it takes every spelling of a URI for the same file. */
export async function openEditor(root: string, args: string[] = []) {
  const server = spawn(process.execPath, [BIN, 'lsp', '--stdio', ...args], { detached: true });
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const shown = new Map<string, PublishDiagnosticsParams>();
  const messages: string[] = [];
  const uris = new Map<string, string>();
  let version = 0;
  connection.onNotification('textDocument/publishDiagnostics', (file: PublishDiagnosticsParams) => {
    shown.set(fileURLToPath(file.uri).replace(`${root}/`, ''), file);
  });
  connection.onNotification('window/showMessage', ({ message }) => void messages.push(message));
  connection.onRequest('client/registerCapability', () => null);
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: null,
    rootUri: pathToFileURL(root).href,
    capabilities: { workspace: { workspaceFolders: true } },
  });
  await connection.sendNotification('initialized', {});

  const notify = (method: string, path: string, fields = {}, rest = {}) =>
    connection.sendNotification(`textDocument/${method}`, {
      textDocument: { uri: uris.get(path), ...fields },
      ...rest,
    });
  /** Waits until the file's latest version has been answered. */
  const answered = (path: string) => expect.poll(() => shown.get(path)?.version, PATIENCE).toBe(version);
  return {
    server,
    connection,
    shown,
    messages,
    answered,
    async open(path: string, text: string, uri = pathToFileURL(join(root, path)).href) {
      uris.set(path, uri);
      await notify('didOpen', path, { languageId: 'typescript', version: ++version, text });
    },
    async type(path: string, text: string, range?: object) {
      await notify('didChange', path, { version: ++version }, { contentChanges: [{ text, range }] });
    },
    save: (path: string) => notify('didSave', path),
    close: (path: string) => notify('didClose', path),
    /** Each diagnostic as `path rule`, with the protocol's own zero-based range if wanted. */
    problems: ({ ranges = false } = {}) =>
      [...shown]
        .flatMap(([path, { diagnostics }]) =>
          diagnostics.map(({ code, range: { start, end } }) => {
            const range = ` ${start.line}:${start.character}-${end.line}:${end.character}`;
            return `${path} ${code}${ranges ? range : ''}`;
          }),
        )
        .sort(),
  };
}
