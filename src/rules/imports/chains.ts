import { isOwn } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { meaningOfExport } from '../../project/export-meanings.js';
import { mentionsIn } from '../../project/import-scan.js';
import { type Link, linksOf } from '../../project/links.js';
import { implementationOf, possibleImporters } from '../../project/retargeting.js';
import { sorted } from '../../support/order.js';
import { valuesAskedFor, WHOLE_MODULE } from '../../syntax/elision.js';
import type { RuleContext } from '../context.js';
import { affectedFilesOf, isAuthoredIn, pathsOf } from './affected-files.js';
import { roughSuccessors, type Side } from './cycle-groups.js';

/** Imports that no file may have if certain other files lead to it. */
export interface Restriction {
  isStart(codebase: Codebase, path: string): boolean;
  /** Whether a chain ends before this file. */
  isBarrier(codebase: Codebase, path: string): boolean;
  /** What an import reaches that it must not; undefined for one that is fine. */
  offenceOf(codebase: Codebase, importer: string, specifier: string): string | undefined;
  /** Default: every import that is emitted. */
  counts?(link: Link): boolean;
}

export interface Chain {
  /** From an import of the start to the offending one. */
  readonly links: readonly Link[];
  readonly offence: string;
  /** The link to show: one that the change adds, if there is one. */
  readonly blamed: Link;
}

/** Whether an import is left in the emitted code. */
export function isEmitted(codebase: Codebase, { importer, site, resolved }: Link): boolean {
  if (typeof site === 'string') return false;
  return valuesAskedFor(site, codebase.resolver.tsconfigs.governing(importer).options).some(
    (name) =>
      name === WHOLE_MODULE || !isOwn(resolved) || meaningOfExport(codebase, resolved, name) !== 'type',
  );
}

/** Finds the shortest chain from a start to a file. It remembers the files that have none. */
function chainFinder(
  context: RuleContext,
  side: Side,
  restriction: Restriction,
): (path: string) => Link[] | undefined {
  const codebase = context[side];
  const mentioned = roughSuccessors(context.change, side);
  const unreached = new Set<string>();
  const leadsTo = (link: Link, path: string): boolean =>
    isOwn(link.resolved) && implementationOf(codebase, link.resolved) === path && isEmitted(codebase, link);
  return (goal) => {
    const onwards = new Map<string, Link | undefined>([[goal, undefined]]);
    for (const path of onwards.keys()) {
      if (restriction.isBarrier(codebase, path)) continue;
      if (restriction.isStart(codebase, path)) {
        const links: Link[] = [];
        for (
          let link = onwards.get(path);
          link;
          link = onwards.get(implementationOf(codebase, link.resolved ?? ''))
        )
          links.push(link);
        return links;
      }
      for (const importer of sorted(possibleImporters(context.change, path))) {
        if (onwards.has(importer) || unreached.has(importer) || !mentioned(importer).includes(path)) continue;
        const link = linksOf(codebase, importer).find((found) => leadsTo(found, path));
        if (link) onwards.set(importer, link);
      }
    }
    for (const path of onwards.keys()) unreached.add(path);
    return undefined;
  };
}

/** The links of a file that may begin to count: its new ones, or all of them if its own standing changed. */
function newLinksOf(context: RuleContext, path: string, restriction: Restriction): Link[] {
  const { before, after } = context;
  const oldPath = pathsOf(context.change).oldOf(path);
  const keyOf = (link: Link): string => `${link.resolved ?? link.specifier} ${restriction.counts?.(link)}`;
  const emittedIn = (codebase: Codebase, at: string): Link[] =>
    linksOf(codebase, at).filter((link) => isEmitted(codebase, link));
  const isAlike =
    restriction.isStart(before, oldPath) === restriction.isStart(after, path) &&
    restriction.isBarrier(before, oldPath) === restriction.isBarrier(after, path);
  const known = new Set(isAlike ? emittedIn(before, oldPath).map(keyOf) : []);
  return emittedIn(after, path).filter((link) => !known.has(keyOf(link)));
}

/**
 * The offending imports that a start newly leads to. A body edit walks no graph. `suspects` are files whose imports may
 * have become offences with no edit to them.
 */
export function newChains(
  context: RuleContext,
  restriction: Restriction,
  suspects: readonly string[] = [],
): Chain[] {
  const { change, after } = context;
  const added = new Set(
    affectedFilesOf(context).flatMap(({ path }) => newLinksOf(context, path, restriction)),
  );
  const reached = new Set([...added].map(({ resolved }) => resolved).filter(isOwn));
  const mentioned = roughSuccessors(change, 'after');
  for (const path of reached) for (const target of mentioned(path)) reached.add(target);
  const offenders = sorted(
    new Set([...reached, ...[...added].map(({ importer }) => importer), ...suspects]),
  ).filter((path) =>
    mentionsIn(after, path).some(
      ({ specifier }) => restriction.offenceOf(after, path, specifier) !== undefined,
    ),
  );
  const offencesOf = (codebase: Codebase, path: string): { link: Link; offence: string }[] =>
    linksOf(codebase, path).flatMap((link) => {
      const offence = restriction.offenceOf(codebase, path, link.specifier);
      return offence !== undefined && restriction.counts?.(link) !== false && isEmitted(codebase, link)
        ? [{ link, offence }]
        : [];
    });
  const [oldChainTo, chainTo] = [
    chainFinder(context, 'before', restriction),
    chainFinder(context, 'after', restriction),
  ];
  const chains = offenders.flatMap((path) => {
    const found = offencesOf(after, path);
    const way = found.length > 0 ? chainTo(path) : undefined;
    if (!way) return [];
    const oldPath = pathsOf(change).oldOf(path);
    const old = oldChainTo(oldPath) ? offencesOf(context.before, oldPath).map(({ offence }) => offence) : [];
    return found
      .filter(({ offence }) => !old.includes(offence))
      .map(({ link, offence }) => {
        const links = [...way, link];
        return { links, offence, blamed: links.find((step) => added.has(step)) ?? link };
      });
  });
  return chains.filter(({ blamed }) => isAuthoredIn(context)(blamed.importer));
}

/** The files of a chain in order, and last what it must not reach. */
export function stepsOf({ links, offence }: Chain): string[] {
  return [...links.map(({ importer }) => importer), offence];
}
