import type { Verdict } from 'prewrite';
import { expect } from 'vitest';
import { tempProject } from '../support/project.js';

export const price = (parameters: string, more = '') =>
  `export function price(${parameters}): number {\n  return 1;\n}\n${more}`;

/** A published library in git. It has no tsconfig, which spares each command the compiler. */
export function library(files: Record<string, string> = {}) {
  const project = tempProject(
    {
      'package.json': '{ "name": "shop", "type": "module", "exports": "./index.ts" }\n',
      'prewrite.yaml': 'severity: { type-check: off }\n',
      'index.ts': price('net: number'),
      ...files,
    },
    { git: true },
  );
  const check = (...args: string[]): Verdict => {
    const { stdout, stderr } = project.prewrite(['check', '--format', 'json', ...args]);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  };
  const approve = (...args: string[]) => {
    const ids = check(...args).violations.map(({ id }) => id);
    expect(project.prewrite(['approve', ...ids, '--reason', 'Meant', ...args]).status).toBe(0);
    return ids.map((id) => `.prewrite/approvals/${id}.json`);
  };
  return {
    ...project,
    check,
    approve,
    rejected: (...args: string[]) => check(...args).violations.map(({ rule }) => rule),
    save(changes: Record<string, string | null>) {
      project.write(changes);
      project.commit();
    },
    /** Commits a change with its approvals, and returns the paths of the records. */
    saveApproved(changes: Record<string, string | null>) {
      project.write(changes);
      const records = approve();
      project.commit();
      return records;
    },
    /** Leaves a record with the fields that version 0.1.0 wrote. */
    strip(path: string) {
      const { version, id, rule, path: file, error, reason } = JSON.parse(project.read(path));
      project.write({ [path]: JSON.stringify({ version, id, rule, path: file, error, reason }) });
    },
  };
}
