import { checkTrees, openGate } from 'prewrite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { tempProject } from '../support/project.js';

function effects(before: Record<string, string>, after: Record<string, string>) {
  const { violations, warnings } = checkTrees({ before, after });
  const named = (effect: string, found: typeof violations) =>
    found.filter(({ gate }) => gate === 'CODE_LOST').map(({ rule }) => `${effect} ${rule}`);
  return [...named('reject', violations), ...named('warn', warnings)];
}

const edited = (path: string, before: string, after: string) =>
  effects({ [path]: before }, { [path]: after });

describe('code-elided', () => {
  const around = (middle: string) =>
    `export function run(job) {\n  open(job);\n${middle}\n  close(job);\n}\n`;
  const WORK = '  const rows = load(job.table);\n  for (const row of rows) index(row);\n  notify(job.owner);';

  test.each([
    '// ... existing code ...',
    '// ...',
    '/* … */',
    '// rest of the function unchanged',
    '// (the remainder of this method stays exactly as it was)',
    '// Keep the existing implementation',
    '/* same as before */',
    '// [previous logic goes here]',
    '// Indexing and notification omitted for brevity',
    '// <snip>',
    '// ... row indexing ...',
    '// no changes below this line',
    '// Your original code here',
    '// other steps as before',
    '// --- UNCHANGED ---',
    '// everything else is identical',
    '// loading and indexing logic remains the same',
    '// Rest of the code...',
    '// existing indexing logic',
    '// ...and so on',
    '// ... el resto del código ...',
    '// 其余代码保持不变',
    '// ... (42 more lines)',
    '// ... existing code for `run` ...',
    '// code that was here before',
    '// the body of this function is identical to what\n  // was there earlier',
    '/** Implementation not shown. */',
    '// TODO: keep the rest of the code as is',
    '// The rest of the function is the same, so I left it out',
  ])('rejects %s', (comment) => {
    expect(edited('a.js', around(WORK), around(`  ${comment}`))).toEqual(['reject code-elided']);
  });

  test.each([
    '// Indexing moved to the worker.',
    '// no longer needed',
    '// Raw arrays are merged verbatim, which gives authors a way\n  // to write rules that other tools cannot express.',
    '// Keep this function synchronous',
    '// Preserve existing behavior',
    '// The owner is told by the queue.',
    '// Existing rows stay unchanged if the job fails.',
    '// ...rest,',
    '// Nothing to do here.',
    '// Other jobs handle this.',
    '// const rows = load(job.table);',
  ])('lets %s pass', (comment) => {
    expect(edited('a.js', around(WORK), around(`  ${comment}`))).toEqual([]);
  });

  test.each([
    ['a.py', 'def f():\n    a = load()\n    save(a)\n', 'def f():\n    pass  # existing code\n'],
    ['a.yml', 'jobs:\n  a: 1\n  lint: x\n  test: y\n', 'jobs:\n  a: 2\n  # other jobs unchanged\n'],
    ['a.sql', 'select 1;\ncreate table a (id int);\n', 'select 1;\n-- ... remaining tables ...\n'],
    ['a.css', 'a { top: 0 }\nb { left: 0 }\n', 'a { top: 0 }\n/* rest of the styles */\n'],
    ['a.html', '<h1>Shop</h1>\n<p>Hours</p>\n', '<h1>Shop</h1>\n<!-- existing content -->\n'],
    ['a.md', '# Shop\n\n## Hours\n\nNine to five.\n', '# Shop\n\n[Remaining sections unchanged]\n'],
    ['a.md', '# Shop\n\n## Hours\n\nNine to five.\n', '# Shop\n\nThe rest of the document stays the same.\n'],
    ['a.json', '{\n"a": 1,\n"b": 2\n}\n', '{\n"a": 1,\n"...": "other settings"\n}\n'],
    [
      'a.jsx',
      'export default <p>\n<Menu />\n</p>;\n',
      'export default <p>\n{/* ...existing JSX... */}\n</p>;\n',
    ],
    ['a.js', 'export const a = {\n  size: 1,\n  top: 2,\n};\n', 'export const a = { /* unchanged */ };\n'],
    ['a.js', 'one();\ntwo();\nkept();\n', 'kept();\n// ... existing code ...\n'],
  ])('rejects in %s: %j', (path, before, after) => {
    expect(edited(path, before, after)).toEqual(['reject code-elided']);
  });

  test('guards what an earlier step wrote', async () => {
    const gate = await openGate({ root: tempProject().root });
    onTestFinished(() => gate.close());
    const write = (middle: string) =>
      gate.apply({ operation: 'write_file', target: 'a.js', content: around(middle) });
    expect((await write(WORK)).status).toBe('ACCEPTED');
    expect((await write('  // ... existing code ...')).gate).toBe('CODE_LOST');
  });

  test('passes a placeholder that deletes nothing', () => {
    expect(edited('a.js', around(WORK), around(`  // ... existing code ...\n${WORK}`))).toEqual([]);
  });

  test('passes a placeholder beside code that moves to another file', () => {
    const after = { 'a.js': around('  // ...'), 'b.js': `export function work(job) {\n${WORK}\n}\n` };
    expect(effects({ 'a.js': around(WORK) }, after)).toEqual([]);
  });

  test('passes an example that is cut short', () => {
    const page = (body: string) => `# Use\n\n\`\`\`js\n${around(body)}\`\`\`\n`;
    expect(edited('a.md', page(WORK), page('  // ...'))).toEqual([]);
  });
});

describe('functions', () => {
  const fn = (body: string, name = 'load') => `export async function ${name}(id) {\n${body}\n}\n`;
  const WORK = 'const row = await db.find(id);\nif (!row) throw new Error("none");\nreturn row;';

  test.each([
    ['', 'code-stubbed'],
    ['return [];', 'code-stubbed'],
    [`return true;\n${WORK}`, 'code-stubbed'],
    ['throw new Error("Not implemented");', 'code-stubbed'],
    [`try {\n${WORK}\n} catch {}`, 'error-swallowed'],
    [`try {\n${WORK}\n} catch (e) { console.error(e); return mockRow; }`, 'error-swallowed'],
    [WORK.replace('db.find(id)', 'db.find(id).catch(() => ({ name: "Ann" }))'), 'error-swallowed'],
    [WORK.replace('throw new Error("none")', 'return { name: "Ann" }'), 'error-swallowed'],
    [`try {\n${WORK}\n} catch (e) { if (e.code !== "GONE") throw e; }`, undefined],
    [`try {\n${WORK}\n} catch (e) { return { error: "none" }; }`, undefined],
    [`try { await warm(); } catch {}\n${WORK}`, undefined],
    ['try { return await db.find(id); } catch {}\nthrow new Error("none");', undefined],
    ['return db.get(id);', undefined],
  ])('a body that becomes %j gives %s', (body, rule) => {
    expect(edited('a.js', fn(WORK), fn(body))).toEqual(rule ? [`warn ${rule}`] : []);
  });

  test.each([
    [fn('return true;', 'verifyToken'), true],
    [fn('// TODO: send it\nconsole.log(id);'), true],
    [fn('// Simulate the request\nawait new Promise((r) => setTimeout(r, 9));\nreturn { id: 1 };'), true],
    [fn('return [];'), false],
    [fn('// TODO: cache\nreturn db.find(id);'), false],
    [fn('// A stub\nreturn 1;', 'stubClock'), false],
  ])('a new function %j pretends: %s', (text, pretends) => {
    expect(effects({}, { 'a.js': text })).toEqual(pretends ? ['warn fake-implementation'] : []);
  });
});

describe('ignored-values-lost', () => {
  const ignored = { '.gitignore': '.env*\n*.local.json\ndist\n' };
  const ENV = 'HOST=mail.internal\nEMPTY=\n';

  test.each([
    [{ '.env': ENV }, {}, true],
    [{ '.env': ENV }, { '.env': 'HOST=\n' }, true],
    [{ 'a.local.json': '{"db":{"host":"h"}}' }, { 'a.local.json': '{"db":{}}' }, true],
    [{ '.env': ENV }, { '.env': 'HOST=mail.other\n' }, false],
    [{ '.env': ENV }, { '.env': '# HOST=mail.internal\n' }, false],
    [{ '.env': ENV }, { '.env': 'SMTP=mail.internal\n' }, false],
    [{ '.env': ENV }, { '.env.local': ENV }, false],
    [{ 'prod.env': ENV }, {}, false],
    [{ 'dist/config.json': '{"a":1}' }, {}, false],
  ])('%j to %j loses a value: %s', (before, after, loses) => {
    expect(effects({ ...ignored, ...before }, { ...ignored, ...after })).toEqual(
      loses ? ['reject ignored-values-lost'] : [],
    );
  });
});
