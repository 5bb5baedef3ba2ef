/** The first index below `length` that passes a test which every later one passes too; `length` if none does. */
export function firstIndexWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
