/** @module-tag long */
import { expect, it } from 'vitest';
import { disagrees, show, trial } from './generator/trial.js';

it('agrees with the compiler on generated APIs, edits and consumers', { timeout: 180_000 }, () => {
  const outcomes = trial(Array.from({ length: 300 }, (_, seed) => seed));
  expect(outcomes.filter(disagrees).map(show)).toEqual([]);

  // A generator that had stopped making valid cases of each kind would agree with anything.
  const count = (truth: string) => outcomes.filter((outcome) => outcome.truth === truth).length;
  expect(count('broke a consumer')).toBeGreaterThan(90);
  expect(count('refactor')).toBeGreaterThan(60);
  expect(count('invalid')).toBeLessThan(15);
});
