import { historyOf, openCheckout, realRoot } from '../../engine/open-checkout.js';
import { findRoot } from '../../engine/find-root.js';
import { changeOf } from '../../files/lineage.js';
import { reviewRelease } from '../../engine/release/review.js';
import { formatRelease } from './release-text.js';

export interface ReleaseOptions {
  readonly since: string;
  readonly format: 'text' | 'json';
  readonly explain?: boolean;
  readonly root?: string;
}

export async function runRelease({ since, format, explain = false, root }: ReleaseOptions): Promise<void> {
  const checkout = await openCheckout({ root: realRoot(root ?? findRoot('.') ?? '.'), watch: false });
  try {
    const history = historyOf(checkout);
    const now = await checkout.snapshot();
    const review = reviewRelease(changeOf(history.treeAt(history.repository.commit(since)), now), explain);
    process.exitCode = review.status === 'ACCEPTED' ? 0 : 1;
    // Unlike a bare write, the console bears a reader that closes the pipe early.
    console.log(
      format === 'json' ? JSON.stringify(review, null, 2) : formatRelease(review, explain).trimEnd(),
    );
  } finally {
    await checkout.close();
  }
}
