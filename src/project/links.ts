import { directoryOf, isComponentPath, isOwn, isSourcePath, joinPath } from '../files/paths.js';
import { perObject, remember } from '../support/memo.js';
import type { ImportSite } from '../syntax/imports.js';
import { positionAt } from '../syntax/nodes.js';
import { ts } from '../syntax/ts.js';
import type { Position } from '../verdict/violation.js';
import type { Codebase } from './codebase.js';
import { flavourOf, withoutExtension, withoutIndex } from './extensions.js';
import { referenceSpecifier, syntaxWithinLimits } from './import-scan.js';
import { isRelative } from './resolver.js';

/** Any way in which one file depends on a module. */
export interface Link {
  readonly importer: string;
  readonly specifier: string;
  readonly resolved: string | undefined;
  /** An import, or else a triple-slash reference or a `declare module` block. */
  readonly site: ImportSite | 'path-reference' | 'types-reference' | 'augmentation';
  readonly position: () => Position;
}

const linksByPath = perObject((_codebase: Codebase) => new Map<string, readonly Link[]>());

export function linksOf(codebase: Codebase, importer: string): readonly Link[] {
  return remember(linksByPath(codebase), importer, () => {
    const file = syntaxWithinLimits(codebase, importer);
    if (!file) return [];
    const link = (
      site: Link['site'],
      specifier: string,
      at: ts.Node | ts.FileReference,
      resolved?: string,
    ): Link => ({
      importer,
      specifier,
      site,
      // A bundler's `?raw` or `?worker` does not change which file is meant.
      resolved: resolved ?? (specifier.includes('?') ? resolve(specifier.replace(/\?.*/, '')) : undefined),
      position: () => positionAt(file, 'kind' in at ? at.getStart(file) : at.pos, at.end),
    });
    const resolve = (specifier: string): string | undefined => codebase.resolver.resolve(importer, specifier);
    const augmented = (
      ts.isExternalModule(file) ? file.statements.filter(ts.isModuleDeclaration) : []
    ).flatMap(({ name }) =>
      ts.isStringLiteral(name) && (isRelative(name.text) || resolve(name.text)) ? [name] : [],
    );
    return [
      ...file.referencedFiles.map((at) =>
        link('path-reference', at.fileName, at, resolve(referenceSpecifier(at.fileName))),
      ),
      ...file.typeReferenceDirectives.map((at) =>
        link('types-reference', at.fileName, at, codebase.resolver.resolveTypes(importer, at.fileName)),
      ),
      ...codebase.imports(importer).map((site) => link(site, site.specifier, site.literal, site.resolved)),
      ...augmented.map((name) => link('augmentation', name.text, name, resolve(name.text))),
    ];
  });
}

/** Where a relative link points, file or no file. */
export function writtenPathOf({ importer, specifier, site }: Link): string | undefined {
  const isPath = site === 'path-reference' || isRelative(specifier);
  return isPath ? joinPath(directoryOf(importer), specifier.replace(/\?.*/, '')) : undefined;
}

/** The project's file that a link leads to or, if there is none, the files that it would lead to. */
export function destinationsOf(link: Link): string[] {
  if (link.resolved !== undefined) return [link.resolved].filter(isOwn);
  const path = writtenPathOf(link);
  if (!isOwn(path)) return [];
  const stem = withoutExtension(path);
  if (isComponentPath(path)) return [path];
  if (isSourcePath(path)) return [...new Set([`${stem}.${flavourOf(path)}ts`, `${stem}.tsx`, path])];
  const folder = joinPath(path, 'index.ts');
  return /(^|\/)\.{0,2}$/.test(link.specifier)
    ? [folder]
    : [`${path}.ts`, `${path}.tsx`, `${path}.js`, folder, path];
}

/** Equal for the spellings of one module, so that a file and a guess at it compare equal. */
export function moduleIdOf(path: string): string {
  return withoutIndex(withoutExtension(path));
}
