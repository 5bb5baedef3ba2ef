import MarkdownIt from 'markdown-it';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatBrief } from '../../src/verdict/output/brief.js';
import { formatGithub } from '../../src/verdict/output/github.js';
import { formatMarkdown } from '../../src/verdict/output/markdown.js';
import { formatSarif } from '../../src/verdict/output/sarif.js';
import { formatText } from '../../src/verdict/output/text.js';
import { makeVerdict } from '../../src/verdict/verdict.js';
import type { Violation } from '../../src/verdict/violation.js';

const broken: Violation = {
  id: 'aaaaaaaaaaaa',
  gate: 'SIGNATURE_CHANGED',
  rule: 'signature',
  path: 'src/pay me.ts',
  line: 2,
  column: 18,
  endLine: 2,
  endColumn: 21,
  error: '`pay` needs 100% more.',
  hint: 'Make it optional.',
  before: '(a: 1 | 2) => void',
  after: '(a: 1) => void',
  symbol: 'pay',
  exports: ['pay'],
  witness: "import { pay } from 'shop';\npay(2);\n",
  witnessError: 'TS2345',
  uses: ['src/a.ts:3', 'src/b.ts:9'],
};
const plain: Violation = {
  id: 'bbbbbbbbbbbb',
  gate: 'PROTECTED_PATH',
  rule: 'protected',
  path: 'prewrite.yaml',
  line: 1,
  column: 1,
  error: 'It is protected.',
  hint: 'Ask.',
};
const verdict = makeVerdict({
  violations: [broken],
  warnings: [plain],
  approved: [{ ...plain, id: 'cccccccccccc' }],
  skipped: [{ path: 'a.vue', reason: 'Not analysed.' }],
  diff: {
    bump: 'major',
    exports: [{ path: 'src/index.ts', symbol: 'pay', change: 'changed', breaking: true, before: '1 | 2' }],
    functions: [],
    imports: [],
  },
});
const read = () => '\uFEFF// Pays.\r\n\texport function pay(a: 1) {}\r\n';
const saying = (text: string) =>
  makeVerdict({
    violations: [
      { ...broken, path: text, error: text, hint: text, before: text, witness: `${text}\n${text}` },
    ],
    skipped: [{ reason: text }],
    diff: { ...verdict.diff, exports: [{ path: 'a', symbol: text, change: 'added', breaking: false }] },
  });
const MARKUP = ['`', '```', '\\', '|', '\n', '\r', ' ', 'a', '*', '_', '# ', '<b>', '![x](y)', '&lt;'];
const COMMANDS = ['@someone', 'https://example.com', '::error::', '\u001b[2J', '\u202e', ',', '😀', '\ud800'];
const awkward = fc
  .array(fc.constantFrom(...MARKUP, ...COMMANDS), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join(''));
const forAwkward = (check: (text: string) => void) =>
  fc.assert(
    fc.property(awkward, (text) => {
      check(text);
    }),
    { seed: 1, numRuns: 500 },
  );

describe('text', () => {
  test('shows every part of a verdict', () => {
    expect(formatText(verdict, { colour: false, read })).toMatchInlineSnapshot(`
      "error src/pay me.ts:2:18 SIGNATURE_CHANGED signature aaaaaaaaaaaa
        \`pay\` needs 100% more.
        1 | // Pays.
        2 |   export function pay(a: 1) {}
          |                   ^^^
        before: (a: 1 | 2) => void
        after: (a: 1) => void
        witness:
          import { pay } from 'shop';
          pay(2);
        fails with: TS2345
        used at: src/a.ts:3, src/b.ts:9
        hint: Make it optional.

      warning prewrite.yaml:1:1 PROTECTED_PATH protected bbbbbbbbbbbb
        It is protected.
        hint: Ask.

      approved prewrite.yaml:1:1 PROTECTED_PATH protected cccccccccccc
        It is protected.
        hint: Ask.

      skipped a.vue: Not analysed.
      API change: major (1 export changed)
      REJECTED: 1 violation, 1 warning, 1 approved
      "
    `);
  });

  test('cuts a long line to the finding', () => {
    const line = `${'a'.repeat(5000)}pay${'b'.repeat(5000)}`;
    const found = makeVerdict({ violations: [{ ...broken, column: 5001, endColumn: 5004 }] });
    const [, , code = '', marks = ''] = formatText(found, { colour: false, read: () => `\n${line}` }).split(
      '\n',
    );
    expect(code.length).toBeLessThan(140);
    expect(code.slice(marks.indexOf('^'), marks.length)).toBe('pay');
  });

  test('lets no text steer the terminal or start a line', () => {
    forAwkward((text) => {
      const output = formatText(saying(text), { colour: false, read: () => `${text}\n${text}` });
      expect(output).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
      expect(output).not.toMatch(/^(?!error |skipped |API change|REJECTED| )./m);
    });
  });
});

describe('github', () => {
  test('annotates each finding', () => {
    expect(formatGithub(verdict, 'app/')).toMatchInlineSnapshot(`
      "::error file=app/src/pay me.ts,line=2,endLine=2,col=18,endColumn=21,title=SIGNATURE_CHANGED (signature aaaaaaaaaaaa)::\`pay\` needs 100%25 more.%0Abefore: (a: 1 | 2) => void%0Aafter: (a: 1) => void%0Awitness: import { pay } from 'shop';%0Apay(2);%0Afails with: TS2345%0Aused at: src/a.ts:3, src/b.ts:9%0AMake it optional.
      ::warning file=app/prewrite.yaml,line=1,endLine=1,col=1,endColumn=1,title=PROTECTED_PATH (protected bbbbbbbbbbbb)::It is protected.%0AAsk.
      ::notice file=app/prewrite.yaml,line=1,endLine=1,col=1,endColumn=1,title=PROTECTED_PATH (protected cccccccccccc)::It is protected.%0AAsk.
      ::notice title=Not checked::a.vue: Not analysed.
      REJECTED: 1 violation, 1 warning, 1 approved
      "
    `);
  });

  test('keeps each finding to one command', () => {
    forAwkward((text) => {
      const [first, ...others] = formatGithub(saying(text)).split(/[\r\n]/);
      expect(first).toMatch(/^::error file=[^,:]+,line=2,endLine=2,col=18,endColumn=21,title=[^,:]+::/);
      expect(others).toHaveLength(3);
    });
  });
});

describe('markdown', () => {
  test('summarises the change', () => {
    expect(formatMarkdown(verdict)).toMatchInlineSnapshot(`
      "## prewrite: REJECTED: 1 violation, 1 warning, 1 approved

      ### API change: major

      | Export | Entry | Change | Before | After |
      |---|---|---|---|---|
      | \`pay\` | \`src/index.ts\` | **changed, breaking** | \`1 \\| 2\` |  |

      ### Violations

      - \`src/pay me.ts:2:18\` \`pay\` needs 100% more. (\`signature\`, id \`aaaaaaaaaaaa\`)
        - before: \`(a: 1 | 2) => void\`
        - after: \`(a: 1) => void\`
        - witness:
          \`\`\`ts
          import { pay } from 'shop';
          pay(2);
          \`\`\`
        - fails with: \`TS2345\`
        - used at: \`src/a.ts:3, src/b.ts:9\`
        - hint: Make it optional.

      ### Warnings

      - \`prewrite.yaml:1:1\` It is protected. (\`protected\`, id \`bbbbbbbbbbbb\`)
        - hint: Ask.

      ### Approved

      - \`prewrite.yaml:1:1\` It is protected. (\`protected\`, id \`cccccccccccc\`)
        - hint: Ask.

      ### Not checked

      - Skipped a.vue: Not analysed.
      "
    `);
  });

  test('lets no text become markup', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const outsideCode = (text: string) =>
      markdown.render(formatMarkdown(saying(text))).replace(/<code[^>]*>[^<]*<\/code>|<\/?pre>/g, '');
    const tags = (html: string) => html.match(/<[^>]+>/g);
    const expected = tags(outsideCode('a'));
    forAwkward((text) => {
      const html = outsideCode(`${text}a`);
      expect(tags(html)).toEqual(expected);
      expect(html).not.toContain('@someone');
    });
  });
});

test('SARIF holds what code scanning requires', () => {
  const { version, runs } = JSON.parse(formatSarif(verdict, 'app/'));
  const [{ tool, results, invocations }] = runs;
  expect(version).toBe('2.1.0');
  expect(tool.driver.rules.map((rule: { id: string }) => rule.id)).toEqual(['protected', 'signature']);
  expect(results.map((result: { level: string }) => result.level)).toEqual(['error', 'warning']);
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'app/src/pay%20me.ts' },
    region: { startLine: 2, startColumn: 18, endLine: 2, endColumn: 21 },
  });
  expect(results[0].message.text).toContain('Make it optional.');
  expect(invocations[0].toolExecutionNotifications[1].message.text).toMatch(/^Approved: prewrite.yaml:1:1/);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe('Not checked: a.vue: Not analysed.');
  forAwkward((text) => expect(JSON.parse(formatSarif(saying(text))).runs).toHaveLength(1));
});

describe('brief', () => {
  test('shows all when there is room', () => {
    expect(formatBrief(verdict)).toMatchInlineSnapshot(`
      "REJECTED: 1 violation, 1 warning, 1 approved
      - src/pay me.ts:2:18 [signature, id aaaaaaaaaaaa] \`pay\` needs 100% more.
        fix: Make it optional.
        before: (a: 1 | 2) => void
        after: (a: 1) => void
        witness: import { pay } from 'shop';
          pay(2);
        fails with: TS2345
        used at: src/a.ts:3, src/b.ts:9
      - warning: prewrite.yaml:1:1 [protected, id bbbbbbbbbbbb] It is protected.
        fix: Ask.
      - not checked: a.vue: Not analysed."
    `);
  });

  test('drops the witness before a finding, and counts what it left out', () => {
    expect(formatBrief(verdict, 320)).toMatchInlineSnapshot(`
      "REJECTED: 1 violation, 1 warning, 1 approved
      - src/pay me.ts:2:18 [signature, id aaaaaaaaaaaa] \`pay\` needs 100% more.
        fix: Make it optional.
        before: (a: 1 | 2) => void
        after: (a: 1) => void
      - warning: prewrite.yaml:1:1 [protected, id bbbbbbbbbbbb] It is protected.
        fix: Ask.
      - not checked: a.vue: Not analysed."
    `);
    expect(formatBrief(verdict, 170)).toMatchInlineSnapshot(`
      "REJECTED: 1 violation, 1 warning, 1 approved
      - src/pay me.ts:2:18 [signature, id aaaaaaaaaaaa] \`pay\` needs 100% more.
        fix: Make it optional.
      … and 2 more."
    `);
  });

  test('never passes its limit', () => {
    for (let limit = 0; limit < 600; limit++)
      expect(formatBrief(verdict, limit).length).toBeLessThanOrEqual(limit);
  });
});
