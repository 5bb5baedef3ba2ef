import { isMultiple } from '../schema/validator.js';
import type { Goal, Solution } from './goal.js';

const MOST_TRIED = 2000;
const EPSILON = 1e-6;

/** Drops the noise that arithmetic leaves in a decimal fraction. */
const tidy = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15))) + 0;

/** A number that meets the goal, as close as may be to the bound that it has to break. */
export function makeNumber(goal: Goal): Solution {
  const [low, high] = [goal.edge(false), goal.edge(true)];
  if (low.limit >= high.limit) return goal.firstOf([low.limit], 'none');
  const steps = goal.wanted('multiple').map(({ step }) => step);
  if (goal.unwanted('multiple').some(({ step }) => steps.some((wanted) => isMultiple(wanted, step))))
    return 'none';

  const direction = Number.isFinite(high.limit) && (goal.fromAbove || !Number.isFinite(low.limit)) ? -1 : 1;
  const [near, far] = direction > 0 ? [low.limit, high.limit] : [high.limit, low.limit];
  const start = Number.isFinite(near) ? near : 0;
  if (steps.length === 0) return goal.firstOf(fractions(start, far, direction, goal), 'unknown');

  const step = Math.max(...steps);
  const first = direction > 0 ? Math.floor(start / step) : Math.ceil(start / step);
  const tries = MOST_TRIED + goal.excluded().length;
  for (let index = 0; index < tries; index++) {
    const value = tidy((first + direction * index) * step);
    if ((value - far) * direction > 0) return 'none';
    if (goal.admits(value)) return { value };
  }
  return goal.firstOf(
    [...goal.samples().filter((sample) => typeof sample === 'number'), start * 2],
    'unknown',
  );
}

function* fractions(start: number, far: number, direction: number, goal: Goal): Iterable<number> {
  yield start;
  if (goal.unwanted('bound').length > 0) yield tidy(start + direction * EPSILON);
  for (let index = 1; index <= goal.excluded().length + 1; index++) yield start + direction * index;
  const span = Number.isFinite(far) ? far - start : direction;
  for (let parts = 2; parts < MOST_TRIED; parts++) yield tidy(start + span / parts);
  yield* goal.samples().filter((sample) => typeof sample === 'number');
  yield start * 2;
}
