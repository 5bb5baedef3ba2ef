import { checkTrees, type Verdict } from 'prewrite';
import { expect } from 'vitest';
import { open } from '../gate/support.js';
import { hookedProject } from '../hooks/scripted-host.js';
import { openEditor } from '../lsp/editor.js';
import { connect } from '../mcp/client.js';
import { tempProject } from '../support/project.js';

export type Files = Record<string, string>;

/** A project, and one file's new text. */
export interface Edit {
  files: Files;
  path: string;
  content: string;
}

const rejections = ({ violations }: Verdict) => violations.map(({ rule, id }) => `${rule} ${id}`).sort();
const printed = ({ stdout, stderr }: { stdout: string; stderr: string }) => {
  expect(stderr).toBe('');
  return rejections(JSON.parse(stdout));
};
const mutationOf = ({ path, content }: Edit) => ({ operation: 'write_file' as const, target: path, content });
const JSON_FORMAT = ['--format', 'json'];

/** Each way to ask for a verdict. All give what rejects the edit, as `rule id`. */
export const INTERFACES: Record<string, (edit: Edit) => string[] | Promise<string[]>> = {
  checkTrees: ({ files, path, content }) =>
    rejections(checkTrees({ before: files, after: { ...files, [path]: content } })),
  async gate(edit) {
    const gate = await open({ root: tempProject(edit.files, { git: true }).root });
    return rejections(await gate.check(mutationOf(edit)));
  },
  pair({ files, path, content }) {
    const [before, after] = [tempProject(files), tempProject({ ...files, [path]: content })];
    return printed(before.prewrite(['pair', before.root, after.root, ...JSON_FORMAT]));
  },
  check({ files, path, content }) {
    const project = tempProject(files, { git: true });
    project.write({ [path]: content });
    return printed(project.prewrite(['check', ...JSON_FORMAT]));
  },
  apply: (edit) =>
    printed(
      tempProject(edit.files, { git: true }).prewrite(
        ['apply', '--dry-run', ...JSON_FORMAT],
        JSON.stringify(mutationOf(edit)),
      ),
    ),
  async hook({ files, path, content }) {
    const { decision, toModel } = await hookedProject(files).agent().write(path, content);
    const found = decision === 'deny' ? [...toModel.matchAll(/^- \S+ \[([\w-]+), id (\w+)\]/gm)] : [];
    return found.map(([, rule, id]) => `${rule} ${id}`).sort();
  },
  async mcp(edit) {
    const { call } = await connect(tempProject(edit.files, { git: true }).root);
    return rejections((await call('check', { mutations: [mutationOf(edit)] })).data);
  },
  async lsp({ files, path, content }) {
    const editor = await openEditor(tempProject(files, { git: true }).root);
    await editor.open(path, content);
    await editor.answered(path);
    return [...editor.shown.values()]
      .flatMap(({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 1))
      .map(({ code, data }) => `${code} ${data.id}`)
      .sort();
  },
};
