import { withCheckout } from '../../engine/checkout.js';
import { reviewRelease } from '../../engine/release/review.js';
import { formatRelease } from './release-text.js';

export interface ReleaseOptions {
  readonly since: string;
  readonly format: 'text' | 'json';
  readonly explain?: boolean;
  readonly root?: string;
}

export async function runRelease({ since, format, explain = false, root }: ReleaseOptions): Promise<void> {
  const review = await withCheckout(root, (checkout) => reviewRelease(checkout, since, explain));
  process.exitCode = review.status === 'ACCEPTED' ? 0 : 1;
  // Unlike a bare write, the console bears a reader that closes the pipe early.
  console.log(format === 'json' ? JSON.stringify(review, null, 2) : formatRelease(review, explain).trimEnd());
}
