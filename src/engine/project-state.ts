import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findRepository, type Repository } from '../files/git.js';
import { realRoot } from '../files/locate.js';
import type { Tree } from '../files/tree.js';
import { WorkingCopy } from '../files/working-copy.js';
import { policyIn } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import { ArgumentError } from '../support/errors.js';
import { findRoot } from '../support/find-root.js';
import { type MessageFinding, toViolation } from '../verdict/finding.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import type { GateName, Violation } from '../verdict/violation.js';
import { withCheckout } from './checkout.js';

/** The project around the working directory, as it stands. */
export interface ProjectState {
  readonly tree: Tree;
  readonly policy: Policy;
  readonly repository?: Repository;
  readonly pathPrefix?: string;
}

export async function currentProject(): Promise<ProjectState> {
  const root = realRoot(findRoot('.') ?? '.');
  const copy = new WorkingCopy(root, findRepository(root), false);
  try {
    const tree = await copy.snapshot();
    return { tree, policy: policyIn(tree), repository: copy.repository, pathPrefix: copy.repository?.prefix };
  } finally {
    copy.close();
  }
}

/** Writes the files that differ from the tree, and gives their paths. It replaces only text that it has read intact. */
export function writeFiles(tree: Tree, files: ReadonlyMap<string, string>): string[] {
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
  }
  return changed.map(([path]) => path);
}

/** Findings about files as they stand, in the form of a verdict. */
export function auditVerdict(
  gate: GateName,
  findings: readonly (MessageFinding & { readonly name: string })[],
): Verdict {
  const violationsOf = (warns: boolean): Violation[] =>
    findings
      .filter(({ severity }) => (severity === 'warn') === warns)
      .map(({ name, ...finding }) => toViolation({ gate, name }, finding));
  return makeVerdict({ violations: violationsOf(false), warnings: violationsOf(true) });
}

/** Throws a `PolicyError` unless every rule that the policy names exists. Gives what else stands in a verdict's way. */
export function idleVerdict({ tree }: ProjectState): Promise<Verdict> {
  return withCheckout(tree.root, async (checkout) => {
    const now = await checkout.snapshot();
    return (await checkout.evaluate({ base: now, proposed: now })).verdict;
  });
}

/** What a command that writes the project's own files has done, and what is left for a person to do. */
export interface Upkeep {
  readonly written: readonly string[];
  readonly notes: readonly string[];
}
