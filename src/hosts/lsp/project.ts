import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PublishDiagnosticsParams } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { BufferReviewer, type Review } from '../../engine/buffer-review.js';
import { remember } from '../../support/memo.js';
import { createQueue } from '../../support/queue.js';
import { plainText } from '../../support/text.js';
import type { Verdict } from '../../verdict/verdict.js';
import { diagnosticsOf, type ShownViolation } from './diagnostics.js';

export interface ProjectSettings {
  /** A real path. */
  readonly root: string;
  /** The root as the editor spells it, which may lead through a link. */
  readonly shownRoot: string;
  readonly base: string | undefined;
  /** Told all of the project's diagnostics, whenever they may have changed. */
  readonly onReview: (files: readonly PublishDiagnosticsParams[], verdict: Verdict) => void;
}

const TYPING_PAUSE_MS = 100;
/** Editors do not report a commit, and few report another program's writes. */
const POLL_MS = 2000;

/** One project's open documents. It reviews them together, after each pause in typing. */
export class OpenProject {
  readonly #settings: ProjectSettings;
  readonly #reviewer: BufferReviewer;
  readonly #inTurn = createQueue();
  /** The most recently edited last, since two URIs can lead to one file. */
  readonly #open = new Map<string, { path: string; document: TextDocument }>();
  #buffers: ReadonlyMap<string, string> = new Map();
  #shown: Review | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(settings: ProjectSettings) {
    this.#settings = settings;
    this.#reviewer = new BufferReviewer(settings.root, settings.base);
  }

  get isIdle(): boolean {
    return this.#open.size === 0;
  }

  update(path: string, document: TextDocument): void {
    this.#open.delete(document.uri);
    this.#open.set(document.uri, { path, document });
    this.#noteBuffers();
  }

  forget(uri: string): void {
    if (this.#open.delete(uri)) this.#noteBuffers();
  }

  refresh(delay: number = TYPING_PAUSE_MS): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    const buffers = this.#buffers;
    this.#timer = setTimeout(() => void this.#inTurn(() => this.#review(buffers)), delay);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    return this.#inTurn(() => this.#reviewer.close());
  }

  #noteBuffers(): void {
    this.#buffers = new Map([...this.#open.values()].map(({ path, document }) => [path, document.getText()]));
    this.refresh();
  }

  async #review(buffers: ReadonlyMap<string, string>): Promise<void> {
    const isOvertaken = (): boolean => this.#isClosed || buffers !== this.#buffers;
    if (isOvertaken()) return;
    const timer = this.#timer;
    const review = await this.#reviewer.review(buffers);
    // Its ranges would be in a text that the editor no longer has.
    if (isOvertaken()) return;
    if (review !== this.#shown) this.#settings.onReview(this.#filesOf(review), review.verdict);
    this.#shown = review;
    if (timer === this.#timer) this.refresh(POLL_MS);
  }

  #filesOf({ verdict, disk }: Review): PublishDiagnosticsParams[] {
    const reports = new Map<string, ShownViolation[]>();
    for (const [index, violation] of [...verdict.violations, ...verdict.warnings].entries()) {
      const rejects = index < verdict.violations.length;
      // What is about no one file goes in all that are open, which would otherwise look clean.
      for (const path of violation.path === '.' ? this.#buffers.keys() : [violation.path])
        remember(reports, path, () => []).push({ violation, rejects });
    }
    const open = [...this.#open.values()].map(({ path, document }) => ({
      uri: document.uri,
      version: document.version,
      diagnostics: diagnosticsOf(path, document.getText(), reports.get(path) ?? []),
    }));
    const closed = [...reports]
      .filter(([path]) => !this.#buffers.has(path))
      .map(([path, found]) => ({
        uri: pathToFileURL(join(this.#settings.shownRoot, path)).href,
        diagnostics: diagnosticsOf(path, plainText(disk?.read(path) ?? ''), found),
      }));
    return [...open, ...closed];
  }
}
