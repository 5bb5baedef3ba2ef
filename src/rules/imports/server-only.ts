import { isOwn } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import { dependenciesOf } from '../../project/workspaces.js';
import { distinctBy } from '../../support/collections.js';
import { ts } from '../../syntax/ts.js';
import type { ChainDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { newChains, type Restriction, stepsOf } from './chains.js';
import { MESSAGES } from './messages.js';

function hasDirective(codebase: Codebase, path: string, directive: string): boolean {
  const file = codebase.tree.read(path)?.includes(directive) ? syntaxWithinLimits(codebase, path) : undefined;
  for (const statement of file?.statements ?? []) {
    if (!ts.isExpressionStatement(statement) || !ts.isStringLiteral(statement.expression)) break;
    if (statement.expression.text === directive) return true;
  }
  return false;
}

const REACT: Restriction = {
  isStart: (codebase, path) => hasDirective(codebase, path, 'use client'),
  isBarrier: (codebase, path) => hasDirective(codebase, path, 'use server'),
  offenceOf: (_codebase, _importer, specifier) =>
    /^(server-only|next\/headers)$/.test(specifier) ? specifier : undefined,
};

const KIT_CLIENT_FILE =
  /(^|\/)src\/(routes\/(.*\/)?\+(page|layout|error)(@[^/]*)?\.(svelte|[jt]s)|(hooks(\.client)?|service-worker(\/index)?)\.[jt]s)$/;
const KIT_SERVER_FILE = /(^|\/)src\/lib\/server\/|\.server\.[^/]+$/;
const KIT_SERVER_MODULE = /^\$(env\/(static|dynamic)\/private$|app\/server$|lib\/server(\/|$))/;

const SVELTEKIT: Restriction = {
  isStart: (_codebase, path) => KIT_CLIENT_FILE.test(path),
  isBarrier: (_codebase, path) => /\.remote\.[jt]s$/.test(path) || KIT_SERVER_FILE.test(path),
  offenceOf({ resolver }, importer, specifier) {
    const target = resolver.resolve(importer, specifier);
    if (isOwn(target) && KIT_SERVER_FILE.test(target)) return target;
    return KIT_SERVER_MODULE.test(specifier) ? specifier : undefined;
  },
};

const FRAMEWORKS = [
  { framework: 'react', packages: ['next', 'server-only'], restriction: REACT },
  { framework: 'sveltekit', packages: ['@sveltejs/kit'], restriction: SVELTEKIT },
] as const;

export const serverOnlyRule: Rule<FindingOf<ChainDetails>> = {
  name: 'server-only',
  gate: 'BOUNDARY_VIOLATED',
  unfinished: true,
  *check(context) {
    const { localPackages } = context.after.resolver;
    const scopes = context.sources.flatMap(({ path }) => localPackages.scopeOf(path) ?? []);
    const declared = new Set(
      [...new Set([...scopes, ...localPackages.all()])].flatMap(({ manifest }) => dependenciesOf(manifest)),
    );
    for (const { framework, packages, restriction } of FRAMEWORKS) {
      if (!packages.some((name) => declared.has(name))) continue;
      for (const found of distinctBy(newChains(context, restriction), ({ blamed }) => blamed)) {
        const { importer: path, specifier } = found.blamed;
        const chain = stepsOf(found);
        yield {
          path,
          ...found.blamed.position(),
          message: MESSAGES.serverOnly({ specifier, chain, framework }),
          form: found.offence,
          specifier,
          chain,
        };
      }
    }
  },
};
