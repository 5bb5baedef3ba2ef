import { checkPair } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { packageFiles, requirePeer } from '../support/peers.js';

const { Linter } = requirePeer('eslint');
const parser = requirePeer('@typescript-eslint/parser');
const escomplex = requirePeer('typhonjs-escomplex');

const ODD_CORNERS = `
function patterns(x, list) {
  let a, b;
  [a = 1, [b = 2] = []] = x;
  ({ a = 1, k: b = 2, deep: { c: [a = 3] } } = x);
  [...[a = 4]] = x;
  for ([a = 1] of list) a = [(b = 2)];
  for ({ a = 1 } in list) b = { k: (a = 1) };
  for (;;) break;
  for (let i = a || b; i && a; i = i ? 0 : 1) if (i) continue;
  for (const item of a || b) while (item) do {} while (a);
  try { a ||= 1; a &&= 2; a ??= 3; } catch { a = b ?? 1; } finally {}
  return x?.a.b?.[0]?.(1);
}
function owners(a, b = a || 1, c = () => (a ? 1 : 2)) {
  const object = { [a || b](d = a && b) { return a ? 1 : 2; }, get g() { return a && b; }, [a && b]: 1 };
  class Inner extends (a ? b : c) {
    field = a || b;
    arrow = () => a && b;
    [a ? 'x' : 'y'](e = 1) { if (e) return; }
    #hidden() { return a ? 1 : 2; }
  }
  switch (a) { case 1: case 2: break; default: }
  return a || object || Inner;
}`;

const TYPESCRIPT_CORNERS = `
function decorated(a?: { b?: { c: number } }) {
  @mark(a || 1)
  abstract class Inner {
    @mark(a && 1) field = a ?? 1;
    accessor stored = a ? 1 : 2;
    static { if (a) mark(1); }
    constructor(@mark(a ? 1 : 2) private readonly size = 1) {}
    method(): void;
    @mark(a ? 1 : 2) method(b = 1) {}
    abstract missing(): void;
  }
  enum Level { Low = a ? 1 : 2 }
  type Choice<T> = T extends string ? 1 : 2;
  return a?.b!.c;
}`;

function ours(path: string, source: string, count?: 'escomplex') {
  const policy = {
    api: { entryPoints: [] },
    complexity: { count },
    severity: { complexity: 'off' as const },
  };
  return checkPair({ path, before: null, after: source, policy }).diff.functions;
}

/** In source order. An initializer without a branch is not listed as a function. */
function eslints(path: string, source: string): number[] {
  const config = { files: ['**/*.ts'], languageOptions: { parser }, rules: { complexity: ['error', 0] } };
  const messages: { message: string }[] = new Linter().verify(source, config, {
    filename: path,
    allowInlineConfig: false,
  });
  return messages
    .map(({ message }) => message)
    .filter(
      (message) => !/^Class field initializer has a complexity of 1\.|has no effect because/.test(message),
    )
    .map((message) => Number(/complexity of (\d+)/.exec(message)![1]));
}

function escomplexes(source: string): number[] | undefined {
  try {
    const { methods, classes } = escomplex.analyzeModule(source);
    return [...methods, ...classes.flatMap((found: { methods: [] }) => found.methods)].map(
      ({ cyclomatic }) => cyclomatic,
    );
  } catch {
    return undefined;
  }
}

const ascending = (numbers: (number | null)[]) => numbers.toSorted((a, b) => a! - b!);

describe('counts as ESLint does', () => {
  test.each([ODD_CORNERS, TYPESCRIPT_CORNERS])('in odd corners %#', (source) => {
    const counts = ours('a.ts', source).map(({ after }) => after);
    expect(ascending(counts)).toEqual(ascending(eslints('a.ts', source)));
  });

  test.each(['rxjs', 'zod', 'effect'])('on every function of %s', { tags: 'long' }, (name) => {
    let functions = 0;
    for (const [path, source] of Object.entries(packageFiles(name))) {
      const counts = ours(path, source).map(({ after }) => after);
      expect(counts, path).toEqual(eslints(path, source));
      functions += counts.length;
    }
    expect(functions).toBeGreaterThan(900);
  });
});

describe('counts as escomplex does', () => {
  test('in odd corners', () => {
    // escomplex reports no function in a parameter, and no object method, field or private method.
    const unreported = /\.(c|object\..*|field|#hidden)$/;
    const counts = ours('a.ts', ODD_CORNERS, 'escomplex').filter(({ name }) => !unreported.test(name));
    expect(ascending(counts.map(({ after }) => after))).toEqual(ascending(escomplexes(ODD_CORNERS)!));
  });

  test('on every function that it reports in rxjs', { tags: 'long' }, () => {
    let functions = 0;
    for (const [path, source] of Object.entries(packageFiles('rxjs'))) {
      const counts = ours(path, source, 'escomplex').map(({ after }) => after);
      for (const expected of escomplexes(source) ?? []) {
        expect(counts, path).toContain(expected);
        counts.splice(counts.indexOf(expected), 1);
        functions++;
      }
    }
    expect(functions).toBeGreaterThan(600);
  });
});
