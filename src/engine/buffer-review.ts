import { opacityOf } from '../files/content.js';
import { withEdits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import { plainText } from '../support/text.js';
import type { Verdict } from '../verdict/verdict.js';
import { gitBaseline, type GitComparison } from './baselines.js';
import { type Checkout, openCheckout } from './checkout.js';
import { explainedFailure } from './failure.js';
import { Session } from './session.js';

export interface Review {
  readonly verdict: Verdict;
  /** The files on disk at the time. */
  readonly disk?: Tree;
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

/** Judges one project as it would be if every buffer were saved. Its calls must not overlap. */
export class BufferReviewer {
  readonly #root: string;
  readonly #revision: string | undefined;
  #checkout: Checkout | undefined;
  #session: Session | undefined;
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
      const comparison = async (): Promise<GitComparison> => ({
        base: this.#revision,
        isLocal: true,
        fallback: await checkout.snapshot(),
      });
      const session = (this.#session ??= new Session(checkout, gitBaseline(checkout, await comparison())));
      const { base, current: disk } = await session.trees();
      const known = this.#known;
      if (known?.base === base && known.disk === disk && known.buffers === buffers) return known;
      const proposed = withEdits(disk, this.#unsavedAmong(buffers, disk));
      const verdict = await session.judge({ base, proposed }, { withoutDiff: true }).then(
        (outcome) => outcome.verdict,
        (error: unknown) => explainedFailure(this.#root, error),
      );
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
}
