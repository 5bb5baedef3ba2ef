import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createConnection,
  type InitializeParams,
  TextDocuments,
  TextDocumentSyncKind,
  type WorkspaceFolder,
} from 'vscode-languageserver/node';
import { VERSION } from '../../support/installation.js';
import { DiagnosticPublisher } from './publisher.js';
import { Workspace } from './workspace.js';

export interface LspOptions {
  readonly base?: string;
}

function urisOf(folders: readonly WorkspaceFolder[]): string[] {
  return folders.map(({ uri }) => uri);
}

function foldersOf({ workspaceFolders, rootUri, rootPath }: InitializeParams): string[] {
  if (workspaceFolders?.length) return urisOf(workspaceFolders);
  if (rootUri) return [rootUri];
  return rootPath ? [pathToFileURL(rootPath).href] : [];
}

/** Serves on standard input and output. The connection ends the process when the input closes. */
export function serveLsp({ base }: LspOptions): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(new DiagnosticPublisher(connection), base);
  let reportsFolders = false;

  connection.onInitialize((parameters) => {
    reportsFolders = parameters.capabilities.workspace?.workspaceFolders ?? false;
    workspace.changeFolders(foldersOf(parameters), []);
    return {
      serverInfo: { name: 'prewrite', version: VERSION },
      capabilities: {
        positionEncoding: 'utf-16',
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onInitialized(() => {
    if (!reportsFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      workspace.changeFolders(urisOf(added), urisOf(removed));
      for (const document of documents.all()) workspace.update(document);
    });
  });
  connection.onDidChangeWatchedFiles(() => workspace.refresh());
  connection.onShutdown(() => workspace.close());

  documents.onDidChangeContent(({ document }) => workspace.update(document));
  documents.onDidSave(() => workspace.refresh());
  documents.onDidClose(({ document }) => workspace.forget(document.uri));
  documents.listen(connection);
  connection.listen();
}
