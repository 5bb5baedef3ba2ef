import { unescape } from 'node:querystring';
import { valueAt } from '../../data/data-path.js';
import { formatOf, isDataPath } from '../../data/read.js';
import { isTemplate } from '../../data/yaml.js';
import type { FileChange } from '../../files/change.js';
import { isInstalledPath } from '../../files/paths.js';
import { isGoverned, splitSpec } from '../../policy/contracts.js';
import { isTestPath } from '../../policy/test-paths.js';
import type { Codebase } from '../../project/codebase.js';
import { perObject, remember } from '../../support/memo.js';
import { isRecord } from '../../support/record.js';
import type { RuleContext } from '../context.js';
import { reviewFile } from './data-review.js';
import { loadSpec, versionsOf } from './load.js';
import { readSchema } from './schema/references.js';
import { beside } from './spec-files.js';
import { reviewEdit, untilStopped } from './spec-review.js';
import { type ContractFinding, describeFault } from './spec.js';

/** How YAML and TOML editors are told of a schema. */
const DIRECTIVE = /^#[ \t]*(?:yaml-language-server:[ \t]*\$schema=|\$schema:[ \t]*|:schema[ \t]+)(\S+)/m;
const KEY = /^[ \t{]*["']?\$schema["']?[ \t]*[:=][ \t]*["']?([^\s"']+)/m;
const MENTION = /[$:]schema/;
const SCHEMA_KEYWORDS = [
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  '$ref',
  'items',
  'allOf',
  'anyOf',
  'oneOf',
  'enum',
  'required',
];

function valueIn(path: string, text: string): unknown {
  return isDataPath(path) ? readSchema(path, text).documents[0]?.value : undefined;
}

/** A file that does not parse still names its schema. */
function keyIn(path: string, text: string): unknown {
  const value = valueIn(path, text);
  return value === undefined ? KEY.exec(text)?.[1] : valueAt(value, ['$schema']);
}

/** The local schema that a file names, as a path from the root. A URL names none. */
function linkOf(side: Codebase, path: string): string | undefined {
  const text = isDataPath(path) ? side.text(path) : undefined;
  if (text === undefined || !MENTION.test(text)) return undefined;
  if (formatOf(path) === 'yaml' && isTemplate(path, text)) return undefined;
  const written = DIRECTIVE.exec(text)?.[1] ?? keyIn(path, text);
  if (typeof written !== 'string' || /^(#|$)/.test(written)) return undefined;
  const [file = '', fragment] = written.replace(/^file:(?!\/)/, '').split('#');
  const target = beside(path, unescape(file));
  return target === undefined || !fragment ? target : `${target}#${fragment}`;
}

/** Whether editing a file is worth a search for the files that name it. */
function looksLikeSchema(path: string, text: string): boolean {
  const value = valueIn(path, text);
  if (!isRecord(value)) return false;
  return (
    String(value.$schema).includes('json-schema.org') ||
    /^(object|array|string|number|integer)\b/.test(String(value.type)) ||
    SCHEMA_KEYWORDS.some((keyword) => keyword in value)
  );
}

/** The files that name each of the project's own schemas. */
const linksIn: (side: Codebase) => ReadonlyMap<string, readonly string[]> = perObject((side: Codebase) => {
  const links = new Map<string, string[]>();
  for (const path of side.tree.paths()) {
    const link = linkOf(side, path);
    if (link !== undefined && !isInstalledPath(link)) remember(links, link, () => []).push(path);
  }
  return links;
});

/** The schema that a written file is held to. Dropping `$schema`, or naming one that is not there, leaves the old. */
function schemaOf({ before, after }: RuleContext, { path, movedFrom }: FileChange): string | undefined {
  const [old, fresh] = [linkOf(before, movedFrom ?? path), linkOf(after, path)];
  if (old === undefined || old === fresh) return fresh;
  return [fresh, old].find((link) => link !== undefined && loadSpec(after, link).spec) ?? fresh;
}

/** Whether a schema, and not the rule for other files, says if this one parses. */
export function isLinked(context: RuleContext, file: FileChange): boolean {
  const link = schemaOf(context, file);
  const versions = link === undefined ? undefined : versionsOf(context, link);
  return (versions?.fresh.spec ?? versions?.old.spec) !== undefined;
}

/** The files to check under each schema that files name as their `$schema`, each with the path that it had. */
function filesBySchema(context: RuleContext): Map<string, Map<string, string>> {
  const { authored, before, after, policy } = context;
  const bySchema = new Map<string, Map<string, string>>();
  const add = (link: string, path: string, oldPath: string): void => {
    if (!isGoverned(path, policy)) remember(bySchema, link, () => new Map()).set(path, oldPath);
  };
  if (authored.some((file) => file.before !== null && looksLikeSchema(file.path, file.before))) {
    for (const [link, paths] of linksIn(before)) {
      const remaining = versionsOf(context, link).edit
        ? paths.filter((path) => linkOf(after, path) === link)
        : [];
      for (const path of remaining) add(link, path, path);
    }
  }
  for (const file of authored.filter((candidate) => candidate.after !== null)) {
    const link = schemaOf(context, file);
    if (link !== undefined) add(link, file.path, file.movedFrom ?? file.path);
  }
  return bySchema;
}

/** Reviews the files that are under no contract and name a local schema, and the edits of those schemas. */
export function reviewLinks(context: RuleContext): ContractFinding[] {
  return [...filesBySchema(context)].flatMap(([link, files]) => {
    const [first = link] = files.keys();
    return untilStopped(first, review(context, link, files));
  });
}

function* review(
  context: RuleContext,
  link: string,
  files: ReadonlyMap<string, string>,
): Iterable<ContractFinding> {
  const versions = versionsOf(context, link);
  const { old, fresh } = versions;
  const isUnderContract = context.policy.contracts?.some(({ schema }) => schema === link) ?? false;
  const oldLinks = new Set([...files.values()].flatMap((oldPath) => linkOf(context.before, oldPath) ?? []));
  // Such an edit describes a new option. It lets through no file that the old schema would have stopped.
  const followsCode =
    context.sources.some(({ path }) => !isTestPath(path, context.policy)) &&
    !context.authored.some(({ path }) => files.has(path));
  // A schema that the change brings is an edit of the one that its files named before.
  for (const oldLink of isUnderContract ? [] : oldLinks) {
    const predecessor = oldLink === link || !old.spec ? loadSpec(context.before, oldLink) : undefined;
    if (!predecessor?.spec) continue;
    for (const finding of reviewEdit(context, { ...versions, old: predecessor }))
      yield finding.rule === 'loosened-spec' && followsCode ? { ...finding, severity: 'warn' } : finding;
  }

  const spec = fresh.spec ?? old.spec;
  for (const [path, oldPath] of files) {
    if (!spec && fresh.fault) context.skip({ rule: 'schema', path, reason: describeFault(fresh.fault) });
    // What was wrong by the schema that the file named before is not new when that schema moves.
    const oldLink = linkOf(context.before, oldPath);
    const oldSpec = oldLink === undefined ? undefined : loadSpec(context.before, oldLink).spec;
    if (spec && path !== splitSpec(link).path)
      yield* reviewFile(context, { path, oldPath, name: link, spec, oldSpec });
  }
}
