import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { locate, realRoot } from '../../engine/index.js';
import { findRoot } from '../../support/find-root.js';
import { remember } from '../../support/memo.js';
import { OpenProject } from './project.js';
import type { DiagnosticPublisher } from './publisher.js';

interface Place {
  readonly root: string;
  readonly shownRoot: string;
  readonly path: string;
}

/** Each holds a compiler, so those with no open document give way beyond this number. */
const PROJECTS_KEPT = 4;

/** The editor's folders, and the projects that its open documents belong to. */
export class Workspace {
  readonly #publisher: DiagnosticPublisher;
  readonly #base: string | undefined;
  readonly #folders = new Set<string>();
  /** By real root. */
  readonly #projects = new Map<string, OpenProject>();
  /** By URI; undefined for a document that is in no project. */
  readonly #places = new Map<string, Place | undefined>();

  constructor(publisher: DiagnosticPublisher, base: string | undefined) {
    this.#publisher = publisher;
    this.#base = base;
  }

  /** Call `update` for the open documents afterwards. */
  changeFolders(added: readonly string[], removed: readonly string[]): void {
    for (const uri of removed) this.#folders.delete(uri);
    for (const uri of added) this.#folders.add(uri);
    for (const [uri, place] of this.#places) {
      if (!place || place.root !== this.#placeOf(uri)?.root) this.forget(uri);
    }
    if (removed.length > 0) this.#closeIdle(0);
  }

  update(document: TextDocument): void {
    const place = remember(this.#places, document.uri, () => this.#placeOf(document.uri));
    if (place)
      remember(this.#projects, place.root, () => this.#openProject(place)).update(place.path, document);
  }

  forget(uri: string): void {
    this.#places.delete(uri);
    for (const project of this.#projects.values()) project.forget(uri);
  }

  refresh(): void {
    for (const project of this.#projects.values()) project.refresh();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#projects.values()].map((project) => project.close()));
  }

  #openProject({ root, shownRoot }: Place): OpenProject {
    this.#closeIdle(PROJECTS_KEPT - 1);
    return new OpenProject({
      root,
      shownRoot,
      base: this.#base,
      onReview: (files, verdict) => this.#publisher.post(root, files, verdict),
    });
  }

  #closeIdle(kept: number): void {
    for (const [root, project] of this.#projects) {
      if (this.#projects.size <= kept || !project.isIdle) continue;
      this.#projects.delete(root);
      this.#publisher.withdraw(root);
      void project.close();
    }
  }

  /** A file outside the editor's folders is left alone: its project may be a whole home folder. */
  #placeOf(uri: string): Place | undefined {
    const file = pathOf(uri);
    if (file === undefined) return undefined;
    const folder = [...this.#folders].map(pathOf).find((path) => path && placeIn(path, file));
    if (folder === undefined && this.#folders.size > 0) return undefined;
    const root = findRoot(file) ?? folder;
    return root === undefined ? undefined : placeIn(root, file);
  }
}

/** Undefined for what is no local file, such as an untitled buffer or an old revision. */
function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

function placeIn(shownRoot: string, file: string): Place | undefined {
  if (!existsSync(shownRoot)) return undefined;
  const root = realRoot(shownRoot);
  const path = locate(root, file);
  return path === undefined ? undefined : { root, shownRoot, path };
}
