/** @module-tag long */
import { describe, expect, test } from 'vitest';
import { parse } from '../../src/syntax/parse.js';
import { whyUnreadable } from '../../src/syntax/readable.js';
import { symbolsOf } from '../../src/syntax/symbols.js';
import { ts } from '../../src/syntax/ts.js';
import { entryOf, isOneDeclaration } from '../../src/mutation/symbols/lookup.js';
import { packageFiles } from '../support/peers.js';
import { applied } from './plan.js';

/** Each mutation parses its file again, so the large files would take minutes. */
const LARGEST = 6000;

describe.each(['rxjs', 'zod', 'effect'])('each declaration in the smaller files of %s', (name) => {
  function* declarations() {
    for (const [target, text] of Object.entries(packageFiles(name))) {
      if (text.length > LARGEST) continue;
      for (const [symbol, nodes] of symbolsOf(parse(target, text))) {
        if (!isOneDeclaration(nodes) || nodes.some(ts.isBindingElement)) continue;
        yield { target, text, symbol, entries: nodes.map(entryOf) };
      }
    }
  }

  test.each([false, true])('changes nothing when it is sent back; with its doc comment: %s', (withDoc) => {
    let count = 0;
    for (const { target, text, symbol, entries } of declarations()) {
      const patch = entries
        .map((entry) => text.slice(entry.getStart(undefined, withDoc), entry.end))
        .join('\n');
      const after = applied({ [target]: text }, { target, operation: 'modify_symbol', symbol, patch });
      expect(after[target], `${target} ${symbol}`).toBe(text);
      count++;
    }
    expect(count).toBeGreaterThan(300);
  });

  test('can be removed, and takes no other with it', () => {
    for (const { target, text, symbol } of declarations()) {
      const namesIn = (source: string) =>
        [...symbolsOf(parse(target, source)).keys()].filter((other) => !other.startsWith('default'));
      const after = applied({ [target]: text }, { target, operation: 'remove_symbol', symbol })[target]!;
      expect(whyUnreadable(target, after)).toBeUndefined();
      if (symbol.startsWith('default')) continue;
      expect(namesIn(after)).toEqual(
        namesIn(text).filter((other) => other !== symbol && !other.startsWith(`${symbol}.`)),
      );
    }
  });
});
