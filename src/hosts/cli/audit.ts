import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { policyIn } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { ArgumentError } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { findRoot } from '../../engine/find-root.js';
import { findRepository } from '../../files/git.js';
import type { Tree } from '../../files/tree.js';
import { WorkingCopy } from '../../files/working-copy.js';
import { type Finding, toViolation } from '../../verdict/finding.js';
import { makeVerdict } from '../../verdict/verdict.js';
import type { GateName, Violation } from '../../verdict/violation.js';
import { report, type ReportOptions } from './report.js';

/** The project around the working directory, as it stands. */
export interface ProjectState {
  readonly tree: Tree;
  readonly policy: Policy;
  readonly pathPrefix?: string;
}

export async function currentProject(): Promise<ProjectState> {
  const root = realpathSync.native(findRoot('.') ?? '.').replaceAll('\\', '/');
  const copy = new WorkingCopy(root, findRepository(root), false);
  try {
    const tree = await copy.snapshot();
    return { tree, policy: policyIn(tree), pathPrefix: copy.repository?.prefix };
  } finally {
    copy.close();
  }
}

/** Prints findings about files as they stand, in the form of a verdict. */
export async function reportAudit(
  { tree, pathPrefix }: ProjectState,
  gate: GateName,
  findings: readonly (Finding & { readonly name: string })[],
  options: ReportOptions,
): Promise<void> {
  const violationsOf = (warns: boolean): Violation[] =>
    findings
      .filter(({ severity }) => (severity === 'warn') === warns)
      .map(({ name, ...finding }) => toViolation({ gate, name }, finding));
  const verdict = makeVerdict({ violations: violationsOf(false), warnings: violationsOf(true) });
  await report(verdict, { ...options, pathPrefix }, (path) => tree.read(path));
}

/** Writes the files that differ from the tree, and prints their paths. It replaces only text that it has read intact. */
export function writeFiles(tree: Tree, files: ReadonlyMap<string, string>): void {
  const changed = [...files].filter(([path, text]) => tree.read(path) !== text);
  for (const [path] of changed) {
    const old = tree.read(path);
    if (old !== undefined && !readFileSync(join(tree.root, path)).equals(Buffer.from(old))) {
      throw new ArgumentError(`${path} is not UTF-8, and an edit would damage it. Save it as UTF-8 first.`);
    }
  }
  for (const [path, text] of changed) {
    const file = join(tree.root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: tree.isFile(path) ? 'w' : 'wx' });
    process.stdout.write(`${printable(path)}\n`);
  }
}
