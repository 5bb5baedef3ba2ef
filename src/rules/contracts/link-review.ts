import { remember } from '../../support/memo.js';
import type { FileChange } from '../../tree/change.js';
import type { RuleContext } from '../context.js';
import { reviewFile } from './data-review.js';
import { isGoverned, splitSpec } from './governed.js';
import { linkOf, linksIn, looksLikeSchema } from './links.js';
import { loadSpec } from './load.js';
import type { Report } from './report.js';
import { describeFault, reviewEdit, untilStopped } from './spec-review.js';
import { versionsOf } from './versions.js';

/** The schemas that a written file is held to. Dropping `$schema`, or naming a new one, does not get it off the old. */
function schemasOf({ before, after }: RuleContext, { path, movedFrom }: FileChange): string[] {
  const [old, fresh] = [linkOf(before, movedFrom ?? path), linkOf(after, path)];
  const isUsable = (link: string | undefined, side: typeof before): boolean =>
    link !== undefined && loadSpec(side, link).spec !== undefined;
  const staysHeld = old !== fresh && isUsable(old, after) && !isUsable(fresh, before);
  return [fresh, staysHeld ? old : undefined].filter((link) => link !== undefined);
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
    for (const link of schemasOf(context, file)) add(link, file.path, file.movedFrom ?? file.path);
  }
  return bySchema;
}

/** Reviews the files that are under no contract and name a local schema, and the edits of those schemas. */
export function reviewLinks(context: RuleContext): Report[] {
  return [...filesBySchema(context)].flatMap(([link, files]) => {
    const [first = link] = files.keys();
    return untilStopped(first, review(context, link, files));
  });
}

function* review(context: RuleContext, link: string, files: ReadonlyMap<string, string>): Iterable<Report> {
  const versions = versionsOf(context, link);
  const { old, fresh } = versions;
  const isUnderContract = context.policy.contracts?.some(({ schema }) => schema === link) ?? false;
  const wasNamed = [...files.values()].some((oldPath) => linkOf(context.before, oldPath) === link);
  if (old.spec && wasNamed && !isUnderContract) yield* reviewEdit(context, versions);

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
