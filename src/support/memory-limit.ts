import { sizeFrom } from './environment.js';

/** A process that starts near the limit is given room to grow, or it would be restarted after every job. */
const LEAST_GROWTH = 1.5;

/** Says when a long-lived process should be restarted. Call it after each job, with the bytes that it holds. */
export function memoryLimit(): (bytes: number) => boolean {
  const limit = sizeFrom('PREWRITE_MEMORY_MB', 1024);
  let afterFirstJob: number | undefined;
  return (bytes) => bytes > Math.max(limit, (afterFirstJob ??= bytes) * LEAST_GROWTH);
}
