import { getHeapStatistics } from 'node:v8';

const MEGABYTE = 2 ** 20;
const TOLERATED_GROWTH = 1.1;
/** The young objects alone come and go by this much. */
const TOLERATED_BYTES = 16 * MEGABYTE;
/** V8 starts to collect once buffers have grown by 64 MB. */
const PRESSURE_BYTES = 65 * MEGABYTE;

let lowest = Infinity;

/**
 * Left alone, V8 lets a heap reach four times what it holds, and every check leaves syntax trees and checkers behind.
 * This has it collect sooner, in the background and with no flag that would outlast the call in a host's process.
 */
export function keepHeapLean(): void {
  const used = getHeapStatistics().used_heap_size;
  lowest = Math.min(lowest, used);
  if (used < lowest * TOLERATED_GROWTH + TOLERATED_BYTES) return;
  lowest = used;
  // Pages that are never written take no memory.
  Buffer.allocUnsafeSlow(PRESSURE_BYTES);
}
