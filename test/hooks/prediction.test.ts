import { expect, test } from 'vitest';
import { actionOf } from '../../src/hosts/hooks/adapters/tools.js';
import { predict } from '../../src/mutation/host-edits/predict.js';
import { memoryTree } from '../../src/files/overlay.js';
import { relativePath, toTreePath } from '../../src/files/paths.js';

const FILE = '/project/a.ts';

/** The files that a call would leave, the rule under which it is refused, or its kind if it is no write. */
function outcome(text: string | null, tool: string, input: unknown, cwd = '/project') {
  const action = actionOf(tool, input, cwd);
  if (action.kind !== 'write') return action.kind;
  const locate = (path: string) =>
    toTreePath(relativePath('/project', path.startsWith('/') ? path : `${cwd}/${path}`));
  const prediction = predict(memoryTree(new Map([['a.ts', text]])), action, locate);
  return 'edits' in prediction ? Object.fromEntries(prediction.edits) : prediction.violation.rule;
}

const edit = (old_string: string, new_string: string, more = {}) => ({
  file_path: FILE,
  old_string,
  new_string,
  ...more,
});
const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

test.each<[string, string | null, string, unknown, string | null]>([
  ['literally', 'a b', 'Edit', edit('a', "$& $'"), "$& $' b"],
  ['everywhere', 'a a', 'Edit', edit('a', 'b', { replace_all: true }), 'b b'],
  ['into a new file', null, 'Edit', edit('', 'new'), 'new'],
  [
    'across CRLF, under a byte-order mark',
    '\uFEFFa\r\nb\r\n',
    'Edit',
    edit('a\nb', 'c\nd'),
    '\uFEFFc\r\nd\r\n',
  ],
  ['through curly quotes', 'say “hi”', 'Edit', edit('"hi"', 'bye'), 'say bye'],
  ['in sequence', 'a', 'MultiEdit', { file_path: FILE, edits: [edit('a', 'b'), edit('b', 'c')] }, 'c'],
  ['several times', 'a a', 'replace', edit('a', 'b', { allow_multiple: true }), 'b b'],
  [
    'at another indentation',
    '{\n    a\n    b\n}\n',
    'replace',
    edit('a\nb', 'c\n  d'),
    '{\n    c\n      d\n}\n',
  ],
  ['by a relative path', 'a', 'write_file', { file_path: 'a.ts', content: '' }, ''],
  ['from JSON in a string', 'a b', 'edit', JSON.stringify({ path: FILE, old_str: 'a ' }), 'b'],
  ['after a line', 'a\nc\n', 'str_replace_editor', { path: FILE, insert_line: 1, new_str: 'b' }, 'a\nb\nc\n'],
  [
    'in a list',
    'a',
    'multi_replace_string_in_file',
    { replacements: [{ filePath: FILE, oldString: 'a', newString: 'b' }] },
    'b',
  ],
  [
    'at the first match',
    'a a',
    'mcp__fs__edit_file',
    { path: FILE, edits: [{ oldText: 'a', newText: 'b' }] },
    'b a',
  ],
  ['by a bare patch', 'a\n', 'apply_patch', patch('*** Update File: a.ts', '-a', '+b'), 'b\n'],
  ['by deleting', 'a', 'Delete', { path: FILE }, null],
])('a write is foreseen %s', (_title, text, tool, input, expected) => {
  expect(outcome(text, tool, input)).toEqual({ 'a.ts': expected });
});

test.each<[string, string | null, string, unknown, string]>([
  ['text that is absent', 'a', 'Edit', edit('b', 'c'), 'edit-mismatch'],
  ['text that occurs twice', 'a a', 'Edit', edit('a', 'c'), 'edit-mismatch'],
  [
    'a match that the host would guess at',
    'total(net, 1)',
    'replace',
    edit('total(net,1)', 'x'),
    'edit-mismatch',
  ],
  ['a missing file', null, 'Edit', edit('a', 'b'), 'invalid-target'],
  [
    'a tool that merges by model',
    'a',
    'insert_edit_into_file',
    { filePath: FILE, code: 'b' },
    'malformed-mutation',
  ],
  ['content that is not text', 'a', 'Write', { file_path: FILE, content: 1 }, 'malformed-mutation'],
  ['no input', 'a', 'Write', null, 'malformed-mutation'],
  ['no edits', 'a', 'MultiEdit', { file_path: FILE, edits: [] }, 'malformed-mutation'],
  [
    'a broken patch',
    'a',
    'apply_patch',
    { command: '*** Begin Patch\n*** Add File: b.ts\n+b' },
    'invalid-patch',
  ],
])('a write is refused for %s', (_title, text, tool, input, rule) => {
  expect(outcome(text, tool, input)).toBe(rule);
});

test("a patch's paths start at the working directory, and other projects' files are left out", () => {
  const command = patch(
    '*** Update File: ../a.ts',
    '*** Move to: b.ts',
    '-a',
    '+b',
    '*** Delete File: /other/c.ts',
  );
  expect(outcome('a\n', 'apply_patch', { command }, '/project/src')).toEqual({
    'a.ts': null,
    'src/b.ts': 'b\n',
  });
});

test("a notebook's cells are replaced, inserted and deleted", () => {
  const notebook = JSON.stringify({ cells: [{ id: 'one', source: 'a' }, { source: 'b' }] });
  const sources = (input: object) => {
    const result = outcome(notebook, 'NotebookEdit', { notebook_path: FILE, new_source: 'new', ...input });
    return typeof result === 'string'
      ? result
      : JSON.parse(`${result['a.ts']}`).cells.map((cell: any) => cell.source);
  };
  expect(sources({ cell_id: 'cell-1' })).toEqual(['a', 'new']);
  expect(sources({ cell_id: 'one', edit_mode: 'insert' })).toEqual(['a', 'new', 'b']);
  expect(sources({ cell_id: 'one', edit_mode: 'delete' })).toEqual(['b']);
  expect(sources({ cell_id: 'two' })).toBe('edit-mismatch');
});

test('tools that only look like writes are not taken for them', () => {
  expect(outcome('a', 'str_replace_editor', { command: 'view', path: FILE })).toBe('read');
  expect(outcome('a', 'mcp__fs__edit_file', { path: FILE, edits: [], dryRun: true })).toBe('command');
  expect(outcome('a', 'mcp__cloud__write_file', { path: 'a.ts', content: '' })).toBe('command');
  expect(outcome('a', 'Bash', { command: `apply_patch <<EOF\n${patch()}\nEOF` })).toBe('command');
  expect(outcome('a', 'TodoWrite', {})).toBe('other');
});
