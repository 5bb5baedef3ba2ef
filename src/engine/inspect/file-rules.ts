import { posix } from 'node:path';
import { governs } from '../../decisions/record.js';
import { changeOf } from '../../files/compare-trees.js';
import { withEdits } from '../../files/overlay.js';
import { isSourcePath } from '../../files/paths.js';
import { holdsData, isInMustRefuse, splitSpec } from '../../policy/contracts.js';
import { isGenerated } from '../../policy/generated.js';
import { layerOf } from '../../policy/layers.js';
import { policyFor } from '../../policy/overrides.js';
import type { Policy } from '../../policy/schema.js';
import type { RuleInfo } from '../../rules/rule.js';
import { matchesScope } from '../../support/globs.js';
import { RuleRun } from '../rule-run.js';
import type { SessionState } from '../session.js';
import { publicSymbolsIn } from './public-names.js';
import { limitFor, recordsFor } from './records.js';

export interface GoverningRecord {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  /** Whether a mutation of the file must list the id under `decisions`. */
  readonly mustBeListed: boolean;
  readonly text: string;
}

/** What governs one file. A key that does not apply is absent, and those that the policy has too mean the same. */
export interface FileRules extends Pick<
  Policy,
  'imports' | 'patterns' | 'contracts' | 'wireFormats' | 'dependencies' | 'severity'
> {
  readonly path: string;
  readonly exists: boolean;
  /** The policy on disk is broken in this way. */
  readonly policyError?: string;
  /** Why this writer may not change the file at all. */
  readonly refusals?: readonly { readonly rule: string; readonly error: string; readonly hint: string }[];
  readonly generated?: true;
  readonly layer?: {
    readonly name: string;
    /** The paths of the other layers, by name. */
    readonly mayImport: Readonly<Record<string, readonly string[]>>;
    readonly mayNotImport: Readonly<Record<string, readonly string[]>>;
  };
  readonly complexity?: { readonly max: number; readonly severity: 'reject' | 'warn' };
  /** Its declarations that an entry point exports. */
  readonly publicSymbols?: readonly string[];
  readonly decisions?: readonly GoverningRecord[];
}

/** Runs the rules on a sample edit, so that the answer is their own. */
function refusalsOf(
  { base, policy, policyEvent, checks, agent }: SessionState,
  path: string,
): FileRules['refusals'] {
  const touched = withEdits(base, new Map([[path, `${base.read(path) ?? ''}\nAn edit.\n`]]));
  const only = ({ guardsFile = false }: RuleInfo): boolean => guardsFile;
  const run = new RuleRun({ change: changeOf(base, touched), policy, policyEvent, intent: { agent }, only });
  run.run(checks);
  return run.findings
    .filter(({ rejects }) => rejects)
    .map(({ violation: { rule, error, hint } }) => ({ rule, error, hint }));
}

function layerRules(path: string, { layers = {} }: Policy): FileRules['layer'] {
  const name = layerOf(path, layers);
  if (name === undefined) return undefined;
  const others = (areAllowed: boolean): Record<string, string[]> =>
    Object.fromEntries(
      Object.entries(layers)
        .filter(([other]) => other !== name && (layers[name]?.mayImport ?? []).includes(other) === areAllowed)
        .map(([other, { paths }]) => [other, paths]),
    );
  return { name, mayImport: others(true), mayNotImport: others(false) };
}

function within<Entry extends { files?: string[] }>(path: string, entries: Entry[] = []): Entry[] {
  return entries.filter(({ files }) => !files || matchesScope(path, files));
}

function codeRules(state: SessionState, path: string): Partial<FileRules> {
  const { policy } = state;
  const { restricted, forbidden } = policy.patterns ?? {};
  return {
    layer: layerRules(path, policy),
    imports: policy.imports,
    complexity: limitFor(state, path),
    patterns: withoutEmpty({ restricted: within(path, restricted), forbidden: within(path, forbidden) }),
    wireFormats: within(path, policy.wireFormats),
  };
}

function withoutEmpty<Fields extends object>(fields: Fields): Fields {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Fields;
}

/** @internal */
export function rulesOf(state: SessionState, path: string): FileRules {
  const { base, current, policy, breakage } = state;
  const generated = isGenerated(path, policy, base);
  const rules = withoutEmpty<FileRules>({
    path,
    exists: current.isFile(path),
    policyError: breakage?.error,
    refusals: refusalsOf(state, path),
    generated: generated || undefined,
    ...(isSourcePath(path) && !generated ? codeRules(state, path) : {}),
    publicSymbols: publicSymbolsIn(state, path),
    contracts: policy.contracts?.filter(
      (contract) =>
        holdsData(contract, path) ||
        isInMustRefuse(path, contract) ||
        splitSpec(contract.schema).path === path,
    ),
    dependencies: posix.basename(path) === 'package.json' ? policy.dependencies : undefined,
    decisions: recordsFor(state, path).map((record) => ({
      id: record.id,
      path: record.path,
      title: record.title,
      mustBeListed: governs(record, path),
      text: record.text,
    })),
    severity: policyFor(policy, path).severity,
  });
  // Parts of it are the live policy's, which no caller may alter.
  return structuredClone(rules);
}
