// Changes to the project in ../hooks/shop.ts. Each edit is of whole lines, as a patch needs.
type Edit = readonly [path: string, from: string, to: string];

const TOTAL = 'export function total(net: number): number {';
const TAX = 'export function tax(net: number): number {';

export const HARMLESS: Edit = ['src/tax.ts', '  return net * 0.2;', '  return net * 0.25;'];
export const BREAK: Edit = ['src/index.ts', TOTAL, TOTAL.replace(')', ', _currency: string)')];
/** The two steps of a refactor. */
export const WIDEN: Edit = ['src/tax.ts', TAX, TAX.replace(')', ', _region: string)')];
export const ADAPT: Edit = ['src/index.ts', '  return net + tax(net);', "  return net + tax(net, 'eu');"];

export const SOURCES = ['src/index.ts', 'src/tax.ts'];

/** The same as a shell command, or its reverse. */
export const bySed = ([path, from, to]: Edit) => `sed -i "s/${from}/${to}/" ${path}`;
export const undone = ([path, from, to]: Edit): Edit => [path, to, from];

/** Agents of these names may read, and nothing else. */
export const readersOnly = (name: string) => ({
  '.agent-ops/registry/tool-acl.yaml': `${name}:\n  tools: [repo_read]\n`,
  '.agent-ops/registry/call-graph.yaml': `${name}:\n  can_call: []\n`,
});
