import { isIgnored } from '../../files/ignored.js';
import { isOwn } from '../../files/paths.js';
import { isGenerated } from '../../policy/generated.js';
import type { Codebase } from '../../project/codebase.js';
import { isTypeScriptSource, withoutExtension } from '../../project/extensions.js';
import { type Link, writtenPathOf } from '../../project/links.js';
import { firstIndexWhere } from '../../support/collections.js';
import { compareText } from '../../support/order.js';
import type { ImportDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { affectedFilesOf, type BadImport, newBadImports } from './affected-files.js';
import { MESSAGES } from './messages.js';
import { aliasedPaths, isTypeChecked, mustResolve } from './specifiers.js';

/** What a wildcard `declare module` lets through, whether or not it is there. */
const ASSET =
  /\.(css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm|wav|wasm|txt|mdx?|html|ya?ml|graphql|gql|glsl|vue|svelte|astro)$/;
/** What a framework or a build makes. */
const BUILT = /(^|\/)(\$types|\+types|dist|build|_*generated_*)(\/|\.|$)|\.(gen|generated)(\.|$)/;

/** Whether some tool could take a file for the path: with any extension, as `.ios.js` or `.css.ts`, or as a folder. */
function mayExist({ tree }: Codebase, path: string): boolean {
  if (tree.isFile(path) || tree.isFile(`${path}.json`) || tree.isFile(`${path}/package.json`)) return true;
  const paths = tree.paths();
  const startsSome = (prefix: string): boolean =>
    paths[firstIndexWhere(paths.length, (index) => compareText(paths[index] ?? '', prefix) >= 0)]?.startsWith(
      prefix,
    ) === true;
  const stem = withoutExtension(path);
  const variants = ['ios', 'android', 'native', 'web'].map((platform) => `${stem}.${platform}.`);
  const extensions = [
    'vue',
    'svelte',
    'mjs',
    'cjs',
    'mts',
    'node',
    'json5',
    'css',
    'scss',
    'less',
    'coffee',
    'mdx',
  ];
  return (
    [...variants, `${path}/index.`].some(startsSome) ||
    extensions.some((extension) => tree.isFile(`${path}.${extension}`))
  );
}

/** Compiled code runs from its output folder, where a build may put scripts that have no source of that name. */
function requiresOutput({ resolver }: Codebase, { importer, specifier, site }: Link): boolean {
  const isRequire = typeof site !== 'string' && site.kind === 'require';
  const isCompiled =
    isTypeScriptSource(importer) && resolver.tsconfigs.governing(importer).options.outDir !== undefined;
  return isRequire && isCompiled && /\.([cm]?js|json|node)$/.test(specifier);
}

function missingFileOf(context: RuleContext, codebase: Codebase, link: Link): BadImport | undefined {
  const { importer, resolved } = link;
  if (resolved !== undefined) return undefined;
  const specifier = link.specifier.replace(/(?!^)[?#].*/, '');
  const written = writtenPathOf({ ...link, specifier });
  const paths = written === undefined ? aliasedPaths(codebase, importer, specifier) : [written];
  const [target] = paths;
  if (target === undefined || !mustResolve(codebase, link) || requiresOutput(codebase, link))
    return undefined;
  if (!ASSET.test(specifier) && isTypeChecked(codebase, link)) return undefined;
  const isMadeLater = (path: string): boolean =>
    !isOwn(path) ||
    BUILT.test(path) ||
    isGenerated(path, context.policy, context.change.before) ||
    [path, `${path}.js`, `${path}.ts`, `${path}/index.js`].some((name) => isIgnored(codebase.tree, name));
  return paths.some((path) => mayExist(codebase, path) || isMadeLater(path)) ? undefined : { link, target };
}

export const missingFileRule: Rule<FindingOf<ImportDetails>> = {
  name: 'missing-file',
  gate: 'BOUNDARY_VIOLATED',
  unfinished: true,
  *check(context) {
    for (const affected of affectedFilesOf(context)) {
      const missing = newBadImports(context, affected, (link, side) =>
        missingFileOf(context, context[side], link),
      );
      for (const { link, target } of missing) {
        const { specifier } = link;
        yield {
          path: affected.path,
          ...link.position(),
          message: MESSAGES.missingFile({ specifier, target, isEdited: affected.isEdited }),
          form: target,
          // Whether the compiler misses a component depends on the framework and on the project's shims.
          isFallback: true,
          specifier,
        };
      }
    }
  },
};
