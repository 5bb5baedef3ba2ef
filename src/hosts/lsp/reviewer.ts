import { wasRecordedHere } from '../../engine/approvals/record.js';
import { Base } from '../../engine/base.js';
import type { Checkout, Trial } from '../../engine/checkout.js';
import { historyOf, openCheckout } from '../../engine/open-checkout.js';
import { plainText } from '../../support/text.js';
import { opacityOf } from '../../files/content.js';
import type { History } from '../../files/history.js';
import { withEdits } from '../../files/lineage.js';
import { whileUnchanged } from '../../files/file-stats.js';
import type { Tree } from '../../files/tree.js';
import { headFiles } from '../../files/upstream.js';
import type { Verdict } from '../../verdict/verdict.js';
import { explainedFailure } from '../tool/failure.js';

export interface Review {
  readonly verdict: Verdict;
  /** The files on disk at the time. */
  readonly disk?: Tree;
}

interface Start extends Pick<Trial, 'intent'> {
  readonly base: Base;
}

interface Known extends Review {
  readonly base: Tree;
  readonly buffers: ReadonlyMap<string, string>;
}

const NEVER_OURS = /(^|\/)(\.git|node_modules)\//;

/** Installed, git-ignored and binary files are not the project's own text. */
function isOurs(path: string, disk: Tree): boolean {
  if (NEVER_OURS.test(path)) return false;
  const saved = disk.read(path);
  return saved === undefined || (!opacityOf(saved) && disk.paths().includes(path));
}

function isOnDisk(path: string, text: string, disk: Tree): boolean {
  const saved = disk.read(path);
  return saved !== undefined && plainText(saved) === plainText(text);
}

/** The base that `prewrite check` would take; undefined before the first commit. */
function startInGit(checkout: Checkout, history: History, revision: string | undefined): Start | undefined {
  const fork = revision === undefined ? undefined : history.mergeBase(revision);
  const commits = fork === undefined ? history.repository.heads() : [fork];
  if (commits.length === 0) return undefined;
  return {
    base: Base.fixed(checkout, history.treeAt(...commits)),
    intent: { commitMessages: fork === undefined ? undefined : history.messagesSince(fork) },
  };
}

/** Judges one project as it would be if every buffer were saved. Its calls must not overlap. */
export class Reviewer {
  readonly #root: string;
  readonly #revision: string | undefined;
  #checkout: Checkout | undefined;
  #start: (() => Start) | undefined;
  #known: Known | undefined;
  #saved: ReadonlyMap<string, string> = new Map();

  constructor(root: string, revision: string | undefined) {
    this.#root = root;
    this.#revision = revision;
  }

  /** It never rejects, and gives the same object until the buffers, the disk or the base change. */
  async review(buffers: ReadonlyMap<string, string>): Promise<Review> {
    try {
      const checkout = (this.#checkout ??= await openCheckout({ root: this.#root }));
      const start = (this.#start ??= await this.#startsOf(checkout))();
      const { base, current: disk } = await start.base.trees();
      const known = this.#known;
      if (known?.base === base && known.disk === disk && known.buffers === buffers) return known;
      const verdict = await checkout
        .judge({
          base,
          proposed: withEdits(disk, this.#unsavedAmong(buffers, disk)),
          intent: start.intent,
          trusts: (path, text) =>
            text === null || wasRecordedHere(this.#root, checkout.history?.repository, path, text),
          mayAdopt: true,
          withoutDiff: true,
        })
        .catch((error: unknown) => explainedFailure(this.#root, error));
      this.#known = { verdict, disk, base, buffers };
      return this.#known;
    } catch (error) {
      return { verdict: explainedFailure(this.#root, error) };
    }
  }

  async close(): Promise<void> {
    await this.#checkout?.close();
  }

  /** A buffer that was saved and not edited since holds no change, even after its file is rewritten or deleted. */
  #unsavedAmong(buffers: ReadonlyMap<string, string>, disk: Tree): Map<string, string> {
    this.#saved = new Map(
      [...buffers].filter(([path, text]) => this.#saved.get(path) === text || isOnDisk(path, text, disk)),
    );
    return new Map([...buffers].filter(([path]) => !this.#saved.has(path) && isOurs(path, disk)));
  }

  async #startsOf(checkout: Checkout): Promise<() => Start> {
    const history = this.#revision === undefined ? checkout.history : historyOf(checkout);
    const atOpening = { base: Base.fixed(checkout, await checkout.snapshot()) };
    if (!history) return () => atOpening;
    return whileUnchanged(
      headFiles(history.repository),
      () => startInGit(checkout, history, this.#revision) ?? atOpening,
    );
  }
}
