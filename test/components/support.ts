import { openGate } from 'prewrite';
import { onTestFinished } from 'vitest';
import { linkPackages } from '../support/peers.js';
import { tempProject } from '../support/project.js';
import type { Files } from '../types/support.js';

export const VUE = ['vue', 'vue-tsc', 'typescript'];
export const SVELTE = ['svelte', 'typescript'];

/** A repository with pinned packages linked in. `name@version` installs that version as `name`. */
export function projectWith(packages: readonly string[], files: Files) {
  const project = tempProject({ '.gitignore': 'node_modules\n', ...files }, { git: true });
  linkPackages(project.root, packages);
  return project;
}

export async function gateAt(root: string, policy = {}) {
  const gate = await openGate({ root, policy });
  onTestFinished(() => gate.close());
  return gate;
}
