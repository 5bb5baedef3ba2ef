import {
  type Connection,
  MessageType,
  type PublishDiagnosticsParams,
  ShowMessageNotification,
} from 'vscode-languageserver';
import { describeSkipped } from '../../verdict/output/wording.js';
import type { Verdict } from '../../verdict/verdict.js';

interface Publication {
  readonly files: readonly PublishDiagnosticsParams[];
  /** Why the project as a whole is not being judged. */
  readonly alarms: readonly string[];
  readonly notes: readonly string[];
}

/** What the editor shows. It sends only what has changed, and clears what no project reports any more. */
export class DiagnosticPublisher {
  readonly #connection: Connection;
  readonly #publications = new Map<string, Publication>();
  #sent = new Map<string, PublishDiagnosticsParams>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  post(root: string, files: readonly PublishDiagnosticsParams[], { violations, skipped }: Verdict): void {
    const alarms = violations
      .filter(({ gate, rule, path }) => gate === 'GATE_ERROR' && (rule === 'invalid-policy' || path === '.'))
      .map(({ error }) => `prewrite is not checking ${root}. ${error}`);
    const notes = skipped.map((entry) => `Not checked: ${describeSkipped(entry)}`);
    const old = this.#publications.get(root);
    for (const message of alarms.filter((alarm) => !old?.alarms.includes(alarm)))
      void this.#connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Error,
        message,
      });
    for (const note of notes.filter((text) => !old?.notes.includes(text)))
      this.#connection.console.warn(note);
    this.#publications.set(root, { files, alarms, notes });
    this.#send();
  }

  withdraw(root: string): void {
    this.#publications.delete(root);
    this.#send();
  }

  #send(): void {
    const next = new Map<string, PublishDiagnosticsParams>();
    for (const file of [...this.#publications.values()].flatMap(({ files }) => files)) {
      // Where projects nest, the one that has the file open has seen its latest text.
      if (next.get(file.uri)?.version === undefined) next.set(file.uri, file);
    }
    // Cleared first: an editor may take an old and a new spelling of a URI for the same file.
    for (const [uri, { diagnostics }] of this.#sent) {
      if (!next.has(uri) && diagnostics.length > 0)
        void this.#connection.sendDiagnostics({ uri, diagnostics: [] });
    }
    for (const [uri, file] of next) {
      if (JSON.stringify(file) !== JSON.stringify(this.#sent.get(uri)))
        void this.#connection.sendDiagnostics(file);
    }
    this.#sent = next;
  }
}
