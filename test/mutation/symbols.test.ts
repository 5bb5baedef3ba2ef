import { describe, expect, test } from 'vitest';
import { applied, refusal, windows } from './plan.js';

const target = 'a.ts';
const modify = (symbol: string, patch: string) => ({ target, operation: 'modify_symbol', symbol, patch });
const add = (symbol: string, patch: string, after?: string) => ({
  target,
  operation: 'add_symbol',
  symbol,
  patch,
  after,
});
const remove = (symbol: string) => ({ target, operation: 'remove_symbol', symbol });

/** Title, the file, the mutation, the file afterwards. */
type Row = [string, string, object, string];

function rewrites(rows: Row[]) {
  test.each(rows)('%s', (_title, before, mutation, after) => {
    expect(applied({ [target]: before }, mutation)[target]).toBe(after);
    if (before.includes('\n'))
      expect(applied({ [target]: windows(before) }, mutation)[target]).toBe(windows(after));
  });
}

describe('modify_symbol', () => {
  rewrites([
    [
      'a function',
      'let é = "😀";\n\n/** Doc. */\nexport function f() {} // end\nf();',
      modify('f', '\nexport function f() {\n  g();\n}\n'),
      'let é = "😀";\n\n/** Doc. */\nexport function f() {\n  g();\n} // end\nf();',
    ],
    ['a patch with CRLF', 'function f() {}\n', modify('f', 'function f() {\r\n}\r\n'), 'function f() {\n}\n'],
    [
      'an arrow constant',
      'export const f = () => 1;\n',
      modify('f', 'export const f = () => 2;'),
      'export const f = () => 2;\n',
    ],
    [
      'a constant that becomes a function',
      'const f = () => 1;\n',
      modify('f', 'function f() {}'),
      'function f() {}\n',
    ],
    [
      'one of several variables',
      'const a = 1, b = 2, c = 3;\n',
      modify('b', 'const b: number = 4;'),
      'const a = 1, b: number = 4, c = 3;\n',
    ],
    [
      'an anonymous default export',
      'export default function () {}\n',
      modify('default', 'export default () => 1;'),
      'export default () => 1;\n',
    ],
    [
      'a default export by its name',
      'export default class A {}\n',
      modify('A', 'export default class A { x = 1 }'),
      'export default class A { x = 1 }\n',
    ],
    [
      'not a local of the same name',
      'function g() { const f = 1; }\nconst f = 2;\n',
      modify('f', 'const f = 3;'),
      'function g() { const f = 1; }\nconst f = 3;\n',
    ],
    [
      'a decorated class',
      '/** Doc. */\n@old\nexport class A {}\n',
      modify('A', '@fresh()\nexport class A {}'),
      '/** Doc. */\n@fresh()\nexport class A {}\n',
    ],
    [
      'a decorated method',
      'class A {\n  /** Doc. */\n  @old\n  m() {}\n}\n',
      modify('A.m', '@fresh\nm() {\n  g();\n}'),
      'class A {\n  /** Doc. */\n  @fresh\n  m() {\n    g();\n  }\n}\n',
    ],
    [
      'a method sent with its indentation',
      'class A {\n  m() {}\n}\n',
      modify('A.m', '  m() {\n    g();\n  }\n'),
      'class A {\n  m() {\n    g();\n  }\n}\n',
    ],
    [
      'a method sent without its first indentation',
      'class A {\n  m() {}\n}\n',
      modify('A.m', 'm() {\n    g();\n  }'),
      'class A {\n  m() {\n    g();\n  }\n}\n',
    ],
    [
      'a template is not indented',
      'class A {\n  m() {}\n}\n',
      modify('A.m', 'm() {\n  return `a\nb${1}\nc`;\n}'),
      'class A {\n  m() {\n    return `a\nb${1}\nc`;\n  }\n}\n',
    ],
    [
      'a constructor',
      'class A { constructor() {} }',
      modify('A.constructor', 'constructor(private x) {}'),
      'class A { constructor(private x) {} }',
    ],
    [
      'a private name',
      'class A { #m() {} m() {} }',
      modify('A.#m', '#m(a) {}'),
      'class A { #m(a) {} m() {} }',
    ],
    [
      'a computed name',
      'class A { [Symbol.iterator]() {} }',
      modify('A.[Symbol.iterator]', '*[Symbol.iterator]() {}'),
      'class A { *[Symbol.iterator]() {} }',
    ],
    [
      'a getter and not its setter',
      'class A { set x(v) {} get x() { return 1 } }',
      modify('A.x', 'get x() { return 2 }'),
      'class A { set x(v) {} get x() { return 2 } }',
    ],
    [
      'a property that becomes two accessors',
      'class A {\n  x = 1;\n}\n',
      modify('A.x', 'get x() {}\n\nset x(v) {}'),
      'class A {\n  get x() {}\n\n  set x(v) {}\n}\n',
    ],
    [
      'the static member of a shared name',
      'class A { m() {} static m() {} }',
      modify('static A.m', 'static m(a) {}'),
      'class A { m() {} static m(a) {} }',
    ],
    [
      'the type of a shared name',
      'const Id = 1;\ntype Id = 1;\n',
      modify('Id', 'type Id = 2;'),
      'const Id = 1;\ntype Id = 2;\n',
    ],
    [
      'a member that an interface has too',
      'interface A { m(): 1 }\nclass A { m() {} }\n',
      modify('class A.m', 'm(a) {}'),
      'interface A { m(): 1 }\nclass A { m(a) {} }\n',
    ],
    [
      'a method of an object',
      'const o = { m() {}, n: 1 } as const;',
      modify('o.m', 'm(a) {},'),
      'const o = { m(a) {}, n: 1 } as const;',
    ],
    [
      'a member of an interface',
      'interface I {\n  a: 1;\n  b: 2;\n}\n',
      modify('I.a', 'a?: 3;'),
      'interface I {\n  a?: 3;\n  b: 2;\n}\n',
    ],
    [
      'a member that shares its line',
      'interface I { a: 1; b: 2 }',
      modify('I.a', 'a: 3'),
      'interface I { a: 3; b: 2 }',
    ],
    [
      'a field before a generator',
      'class A {\n  x = 1;\n  *m() {}\n}\n',
      modify('A.x', 'x = 2'),
      'class A {\n  x = 2\n  ;*m() {}\n}\n',
    ],
    [
      'an abstract method',
      'abstract class A { abstract m(): void }',
      modify('A.m', 'abstract m(a: 1): void'),
      'abstract class A { abstract m(a: 1): void }',
    ],
    [
      'a member named import',
      'class A { import() {} }',
      modify('A.import', 'import(a) {}'),
      'class A { import(a) {} }',
    ],
    [
      'a field named import',
      'class A { import = 1; }',
      modify('A.import', 'import = 2;'),
      'class A { import = 2; }',
    ],
    [
      'a key named import',
      'const o = { import: 1 };',
      modify('o.import', 'import: 2'),
      'const o = { import: 2 };',
    ],
    ['a key with a dot', "const o = { 'a.b': 1 };", modify('o.a.b', "'a.b': 2"), "const o = { 'a.b': 2 };"],
    [
      'a constant named like a qualifier',
      'const type = 1;',
      modify('type', 'const type = 2;'),
      'const type = 2;',
    ],
    [
      'a constant that awaits',
      'export const a = await f();',
      modify('a', 'export const a = await [f()];'),
      'export const a = await [f()];',
    ],
    [
      'a function of an ambient module',
      "declare module 'm' {\n  function f(): 1;\n}\n",
      modify('m.f', 'function f(): 2;'),
      "declare module 'm' {\n  function f(): 2;\n}\n",
    ],
    ['a member of an enum', 'enum E { A, B }', modify('E.A', 'A = 1'), 'enum E { A = 1, B }'],
    [
      'a function in a namespace',
      'namespace A.B { export function f() {} }',
      modify('A.B.f', 'export function f(a) {}'),
      'namespace A.B { export function f(a) {} }',
    ],
    [
      'beside an old syntax error',
      'const a = ;\nfunction f() {}\n',
      modify('f', 'function f(a) {}'),
      'const a = ;\nfunction f(a) {}\n',
    ],
    [
      'before a guarding semicolon',
      'const a = 1\n;[a].map(g)\n',
      modify('a', 'const a = 2'),
      'const a = 2\n;[a].map(g)\n',
    ],
    [
      'before a line that it would run into',
      'function f() {}\n[1].map(f);\n',
      modify('f', 'const f = g'),
      'const f = g\n;[1].map(f);\n',
    ],
    [
      'a line comment swallows nothing',
      'function f() {} g();\n',
      modify('f', 'function f(a) {} // note'),
      'function f(a) {} // note\n g();\n',
    ],
  ]);

  test('each line keeps its own ending', () => {
    const before = 'a();\r\nfunction f() {\n  b();\r\n  c();\n}\r\nd();\n';
    expect(applied({ [target]: before }, modify('f', 'function f() {\n  b();\n  x();\n}'))[target]).toBe(
      before.replace('c()', 'x()'),
    );
  });
});

describe('comments', () => {
  rewrites([
    [
      'a new doc comment replaces the old',
      '/** Old. */\n// eslint-disable-next-line\nfunction f() {}\n',
      modify('f', '/** New. */\nfunction f() {}'),
      '/** New. */\n// eslint-disable-next-line\nfunction f() {}\n',
    ],
    [
      'a first doc comment goes above a directive',
      'g();\n// @ts-expect-error\nfunction f() {}\n',
      modify('f', '/** New. */\nfunction f() {}'),
      'g();\n/** New. */\n// @ts-expect-error\nfunction f() {}\n',
    ],
    [
      'a header is not a doc comment',
      '/** Header. */\n\nfunction f() {}\n',
      modify('f', '/** New. */\nfunction f() {}'),
      '/** Header. */\n\n/** New. */\nfunction f() {}\n',
    ],
    [
      'nor is a licence',
      '#!/usr/bin/env node\n/** @license MIT */\nfunction f() {}\n',
      modify('f', '/** New. */\nfunction f() {}'),
      '#!/usr/bin/env node\n/** @license MIT */\n/** New. */\nfunction f() {}\n',
    ],
    [
      'a doc comment that speaks of copyright is one',
      'g();\n/** The Copyright line of a @file. */\nfunction f() {}\n',
      modify('f', '/** New. */\nfunction f() {}'),
      'g();\n/** New. */\nfunction f() {}\n',
    ],
    [
      'a repeated comment is not doubled',
      '// Why.\nfunction f() {} // end\n',
      modify('f', '// Why.\nfunction f(a) {} // end'),
      '// Why.\nfunction f(a) {} // end\n',
    ],
    [
      'a line comment leaves the doc comment',
      '/** Doc. */\nfunction f() {}\n',
      modify('f', '// Why.\nfunction f() {}'),
      '/** Doc. */\n// Why.\nfunction f() {}\n',
    ],
    [
      'the doc comment of a method',
      'class A {\n  /** Old. */\n  m() {}\n}\n',
      modify('A.m', '/**\n * New.\n */\nm() {}'),
      'class A {\n  /**\n   * New.\n   */\n  m() {}\n}\n',
    ],
  ]);
});

describe('overloads', () => {
  const before =
    '/** One. */\nfunction f(a: 1): 1;\n/** Two. */\nfunction f(a: 2): 2;\nfunction f(a) {}\ng();\n';
  rewrites([
    [
      'all are replaced, and keep their doc comments',
      before,
      modify('f', 'function f(a: 1): 3;\nfunction f(a: 2): 4;\nfunction f(b) {}'),
      '/** One. */\nfunction f(a: 1): 3;\n/** Two. */\nfunction f(a: 2): 4;\nfunction f(b) {}\ng();\n',
    ],
    [
      'a lone function replaces them all',
      before,
      modify('f', 'function f(b) {}'),
      '/** One. */\nfunction f(b) {}\ng();\n',
    ],
    [
      'one is added in front',
      before,
      modify('f', 'function f(a: 0): 0;\nfunction f(a: 1): 1;\nfunction f(a: 2): 2;\nfunction f(a) {}'),
      `function f(a: 0): 0;\n${before}`,
    ],
    [
      'one is added last',
      before,
      modify(
        'f',
        'function f(a: 1): 1;\nfunction f(a: 2): 2;\n/** Three. */\nfunction f(a: 3): 3;\nfunction f(a) {}',
      ),
      before.replace('function f(a) ', '/** Three. */\nfunction f(a: 3): 3;\nfunction f(a) '),
    ],
    [
      'the first is dropped',
      before,
      modify('f', 'function f(a: 2): 2;\nfunction f(a) {}'),
      '/** Two. */\nfunction f(a: 2): 2;\nfunction f(a) {}\ng();\n',
    ],
    [
      'a function gets its first',
      '/** Doc. */\nfunction f(a) {}\n',
      modify('f', 'function f(a: 1): 1;\nfunction f(a) {}'),
      '/** Doc. */\nfunction f(a: 1): 1;\nfunction f(a) {}\n',
    ],
    [
      'of a method',
      'class A {\n  m(a: 1): 1;\n  m(a) {}\n  n() {}\n}\n',
      modify('A.m', 'm(a: 2): 2;\nm(b) {}'),
      'class A {\n  m(a: 2): 2;\n  m(b) {}\n  n() {}\n}\n',
    ],
  ]);
});

describe('imports', () => {
  const body = '\nfunction f() {}\n';
  const row = (title: string, present: string, wanted: string, merged: string): Row => [
    title,
    present + body,
    modify('f', `${wanted}\nfunction f() {}`),
    merged + body,
  ];
  rewrites([
    row(
      'one that is there',
      "import { a, b } from 'm';",
      'import { b } from "m"',
      "import { a, b } from 'm';",
    ),
    row(
      'a new name joins',
      "import d, { a } from 'm';",
      "import { a, b as c, type T } from 'm';",
      "import d, { a, b as c, type T } from 'm';",
    ),
    row(
      'on a line of its own',
      "import {\n  a, // why\n} from 'm';",
      "import { b } from 'm';",
      "import {\n  a, // why\n  b,\n} from 'm';",
    ),
    row(
      'a new module',
      "import a from 'a'; // why",
      "import * as b from 'b';",
      "import a from 'a'; // why\nimport * as b from 'b';",
    ),
    row(
      'beside a namespace',
      "import * as m from 'm';",
      "import { a } from 'm';",
      "import * as m from 'm';\nimport { a } from 'm';",
    ),
    row(
      'only the missing part',
      "import { a } from 'm';",
      "import d, { a } from 'm';",
      "import { a } from 'm';\nimport d from 'm';",
    ),
    row(
      'a value does not join types',
      "import type { T } from 'm';",
      "import { a } from 'm';",
      "import type { T } from 'm';\nimport { a } from 'm';",
    ),
    row(
      'a type that is there as a value',
      "import { A } from 'm';",
      "import type { A } from 'm';",
      "import { A } from 'm';",
    ),
    row(
      'a type needed as a value',
      "import type { A, B } from 'm';",
      "import { A } from 'm';",
      "import { A, type B } from 'm';",
    ),
    row(
      'an inline type needed as a value',
      "import { type A, type B } from 'm';",
      "import { A } from 'm';",
      "import { A, type B } from 'm';",
    ),
    row(
      'for effect, once',
      "import 'a';",
      "import 'a';\nimport 'b';\nimport 'b';",
      "import 'a';\nimport 'b';",
    ),
    row(
      'below a directive',
      "'use client';\n",
      "import a from 'a';",
      "'use client';\n\nimport a from 'a';\n",
    ),
    row(
      'below a header',
      '#!/usr/bin/env node\n// Header\n',
      "import a from 'a';",
      "#!/usr/bin/env node\n// Header\n\nimport a from 'a';\n",
    ),
    row(
      'below a reference, above a doc comment',
      '/// <reference types="node" />\n/** Doc. */',
      "import a from 'a';",
      '/// <reference types="node" />\nimport a from \'a\';\n\n/** Doc. */',
    ),
    [
      'for a method',
      'class A { m() {} }\n',
      modify('A.m', "import a from 'a';\n\nm() { a() }"),
      "import a from 'a';\n\nclass A { m() { a() } }\n",
    ],
    [
      'with a new doc comment',
      'function f() {}\n',
      modify('f', "import a from 'a'; // why\n/** Doc. */\nfunction f() {}"),
      "import a from 'a'; // why\n\n/** Doc. */\nfunction f() {}\n",
    ],
  ]);
});

describe('add_symbol', () => {
  rewrites([
    [
      'last in a file',
      'const a = 1; // end\n',
      add('f', '/** Doc. */\nfunction f() {}'),
      'const a = 1; // end\n\n/** Doc. */\nfunction f() {}\n',
    ],
    [
      'after a sibling',
      'const a = 1;\n\nconst c = 3;\n',
      add('b', 'const b = 2;', 'a'),
      'const a = 1;\n\nconst b = 2;\n\nconst c = 3;\n',
    ],
    [
      'to an empty file',
      '',
      add('f', "import a from 'a';\nfunction f() {}"),
      "import a from 'a';\n\nfunction f() {}\n",
    ],
    [
      'to a file of imports',
      "import a from 'a';\n",
      add('f', "import b from 'b';\nfunction f() {}"),
      "import a from 'a';\nimport b from 'b';\n\nfunction f() {}\n",
    ],
    [
      'a method',
      'class A {\n  m() {}\n}\n',
      add('A.n', 'n() {\n  g();\n}'),
      'class A {\n  m() {}\n\n  n() {\n    g();\n  }\n}\n',
    ],
    ['to an empty class', 'class A {}\n', add('A.n', 'n = 1;'), 'class A {\n  n = 1;\n}\n'],
    [
      'a setter beside its getter',
      'class A {\n  get x() {}\n  m() {}\n}\n',
      add('A.x', 'set x(v) {}', 'x'),
      'class A {\n  get x() {}\n  set x(v) {}\n  m() {}\n}\n',
    ],
    [
      'a type beside a constant',
      'const Id = 1;\n',
      add('Id', 'type Id = 1;'),
      'const Id = 1;\n\ntype Id = 1;\n',
    ],
    ['to an enum', 'enum E {\n  A, // first\n}\n', add('E.B', 'B'), 'enum E {\n  A, // first\n  B,\n}\n'],
    [
      'to an object without a last comma',
      'const o = {\n  a: 1 // first\n};\n',
      add('o.b', 'b: 2,'),
      'const o = {\n  a: 1, // first\n  b: 2\n};\n',
    ],
  ]);
});

describe('remove_symbol', () => {
  rewrites([
    [
      'with its comments and overloads',
      'a();\n\n/** Doc. */\nfunction f(): 1;\nfunction f() {} // end\n\nb();\n',
      remove('f'),
      'a();\n\nb();\n',
    ],
    [
      'the first, below a header',
      '// Header\n\nconst a = 1;\n\nconst b = 2;\n',
      remove('a'),
      '// Header\n\nconst b = 2;\n',
    ],
    ['the last', 'const a = 1; // mine\n\nconst b = 2;\n', remove('b'), 'const a = 1; // mine\n'],
    [
      'one on a shared line',
      'const a = 1; const b = 2; const c = 3;\n',
      remove('b'),
      'const a = 1; const c = 3;\n',
    ],
    ['one of several variables', 'let a = 1, b = 2;\n', remove('a'), 'let b = 2;\n'],
    ['the last of several variables', 'let a = 1, b = 2;\n', remove('b'), 'let a = 1;\n'],
    ['a method', 'class A {\n  m() {}\n\n  n() {}\n}\n', remove('A.m'), 'class A {\n  n() {}\n}\n'],
    [
      'both accessors',
      'class A {\n  get x() {}\n  m() {}\n  set x(v) {}\n}\n',
      remove('A.x'),
      'class A {\n  m() {}\n}\n',
    ],
    ['a member and its comma', 'enum E { A, B, C }\n', remove('E.B'), 'enum E { A, C }\n'],
    ['one meaning of a name', 'const Id = 1;\ntype Id = 1;\n', remove('type Id'), 'const Id = 1;\n'],
    [
      'between two lines that would join',
      'const a = b\nfunction f() {}\n(c)()\n',
      remove('f'),
      'const a = b\n;(c)()\n',
    ],
  ]);
});

describe('refusals', () => {
  const source = `import { a } from 'm';
export function processPayment() {}
class A { run() {} both() {} static both() {} }
class B { run() {} }
const x = 1, y = 2, { z } = a;
interface I { p: 1 }
interface I { q: 1 }
const Id = 1;
type Id = 1;
`;
  const f = 'export function processPayment() {}';
  test.each<[object, string, string]>([
    [modify('procesPayment', f), 'unknown-symbol', 'Near matches: processPayment.'],
    [modify('run', 'run() {}'), 'unknown-symbol', 'Near matches: A.run, B.run.'],
    [modify('A.nothing', 'nothing() {}'), 'unknown-symbol', 'It declares: A.run, A.both.'],
    [modify('a', 'const a = 1;'), 'unknown-symbol', "does not declare 'a'"],
    [modify('I', 'interface I {}'), 'ambiguous-symbol', "'I' on line 6, 'I' on line 7"],
    [remove('Id'), 'ambiguous-symbol', "'const Id' on line 8, 'type Id' on line 9"],
    [
      modify('A.both', 'both(a) {}'),
      'ambiguous-symbol',
      "'instance A.both' on line 3, 'static A.both' on line 3",
    ],
    [modify('processPayment', 'export function other() {}'), 'invalid-patch', "but holds 'other'"],
    [modify('processPayment', '// nothing'), 'invalid-patch', 'does not declare'],
    [modify('processPayment', `${f}\nexport const extra = 1;`), 'foreign-code', "also holds 'extra'"],
    [modify('processPayment', `steal();\n${f}`), 'foreign-code', "also holds 'steal();'"],
    [modify('processPayment', `${f}\nexport * from 'm';`), 'foreign-code', 'also holds'],
    [modify('processPayment', `export import e = require('m');\n${f}`), 'foreign-code', 'also holds'],
    [modify('processPayment', `${f}\nconst {} = steal();`), 'foreign-code', 'also holds'],
    [modify('processPayment', `${f}\n${f}`), 'foreign-code', 'a second declaration'],
    [
      modify('processPayment', `${f}\nnamespace processPayment { steal() }`),
      'foreign-code',
      'a second declaration',
    ],
    [modify('processPayment', 'const processPayment = 1, extra = 2;'), 'foreign-code', "also holds 'extra'"],
    [
      modify('processPayment', 'const processPayment = 1, {} = steal();'),
      'foreign-code',
      'a second declarator',
    ],
    [modify('A.run', 'run() {} extra() {}'), 'foreign-code', "also holds 'extra'"],
    [modify('A.run', 'run() {} static { steal() }'), 'foreign-code', 'also holds'],
    [modify('A.run', 'run() {} } steal(); class C {'), 'foreign-code', 'closes the brace'],
    [modify('processPayment', `${f} /* open`), 'syntax', "'*/' expected"],
    [modify('A.run', 'run() {} /*'), 'syntax', "'*/' expected"],
    [modify('A.run', 'function run() {}'), 'syntax', 'line 1, column 1 of the patch'],
    [
      modify('processPayment', `import { a } from 'other';\n${f}`),
      'import-conflict',
      "import { a } from 'm';",
    ],
    [modify('y', 'export const y = 2;'), 'invalid-patch', "cannot change 'const'"],
    [modify('z', 'const z = 2;'), 'invalid-target', 'destructuring'],
    [modify('x', `const x = ${'('.repeat(5000)}1${')'.repeat(5000)};`), 'invalid-patch', 'limit on nesting'],
    [add('processPayment', f), 'duplicate-symbol', 'already declares'],
    [add('x.y', 'y: 1'), 'invalid-target', 'takes no members'],
    [add('w', 'const w = 1;', 'A.run'), 'unknown-symbol', 'not declared directly'],
  ])('%#: %s', (mutation, rule, error) => {
    expect(refusal({ [target]: source }, mutation)).toMatchObject({
      gate: rule === 'syntax' ? 'SYNTAX_INVALID' : 'MUTATION_INVALID',
      rule,
      path: target,
      error: expect.stringContaining(error),
    });
  });

  test('a syntax error has its place in the patch and in the file', () => {
    expect(
      refusal({ [target]: source }, modify('B.run', "import b from 'b';\nrun() {\n  return 1 +;\n}")),
    ).toMatchObject({
      line: 5,
      column: 13,
      error: 'Syntax error at line 3, column 13 of the patch: Expression expected.',
    });
  });

  test('a declaration that lacks its closing brace does not take the rest of the file with it', () => {
    const broken = 'function f() {\n  if (a) {\n}\nfunction g() {}\n';
    expect(refusal({ [target]: broken }, modify('f', 'function f() {}')).error).toContain(
      'has a syntax error',
    );
  });

  test('TypeScript in a JavaScript file, and symbols in other files', () => {
    const mutation = modify('f', 'function f(a: number) {}');
    expect(refusal({ 'a.js': 'function f() {}' }, { ...mutation, target: 'a.js' }).gate).toBe(
      'SYNTAX_INVALID',
    );
    expect(refusal({ 'a.md': '# f' }, { ...mutation, target: 'a.md' }).rule).toBe('invalid-target');
  });
});
