import { isSourcePath, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { migrationGlobOf } from '../../policy/migrations.js';
import { isTestPath } from '../../policy/test-paths.js';
import { dependenciesOf, workspacePackages } from '../../project/workspaces.js';
import { groupBy } from '../../support/collections.js';
import { matchesGlobs } from '../../support/globs.js';
import { sorted } from '../../support/order.js';

/** The part of an application that should leave the database to another. */
export interface ProposedLayer {
  readonly name: string;
  readonly paths: readonly string[];
  readonly forbidden: readonly string[];
}

export interface Application {
  readonly frameworks: readonly string[];
  readonly layers: readonly ProposedLayer[];
  /** Globs for its database migrations. */
  readonly migrations: readonly string[];
}

const FRAMEWORKS = [
  { name: 'Next.js', dependency: 'next', layer: 'components', paths: ['components/**', 'src/components/**'] },
  { name: 'Nuxt', dependency: 'nuxt', layer: 'components', paths: ['components/**', 'pages/**', 'app/**'] },
  { name: 'SvelteKit', dependency: '@sveltejs/kit', layer: 'components', paths: ['src/**/*.svelte'] },
  { name: 'NestJS', dependency: '@nestjs/core', layer: 'controllers', paths: ['**/*.controller.ts'] },
  { name: 'Angular', dependency: '@angular/core', layer: 'components', paths: ['**/*.component.ts'] },
] as const;

/** Not `@prisma/client`, from which any code takes its types. */
const DATABASE_CLIENTS =
  /^(pg|postgres|mysql2?|(better-)?sqlite3|mongodb|mongoose|(io)?redis|knex|kysely|typeorm|sequelize|drizzle-orm|@libsql\/client|@prisma\/adapter-.*)$/;

/** What a first policy can propose from a project's frameworks and tools. */
export function applicationIn(tree: Tree): Application {
  const members = workspacePackages(tree);
  const sources = tree.paths().filter(isSourcePath);
  const found = members.flatMap(({ manifest, directory }) =>
    FRAMEWORKS.filter(({ dependency }) => dependenciesOf(manifest).includes(dependency)).map((framework) => ({
      ...framework,
      paths: framework.paths
        .map((glob) => joinPath(directory, glob))
        .filter((glob) => sources.some((path) => matchesGlobs(path, [glob]))),
    })),
  );
  const declared = new Set(members.flatMap(({ manifest }) => dependenciesOf(manifest)));
  const forbidden = sorted([...declared].filter((name) => DATABASE_CLIENTS.test(name)));
  const layers = [...groupBy(found, ({ layer }) => layer)]
    .map(([name, parts]) => ({ name, paths: parts.flatMap(({ paths }) => paths), forbidden }))
    .filter(({ paths }) => paths.length > 0);
  const migrations = tree
    .paths()
    .flatMap((path) => (isTestPath(path, {}) ? [] : (migrationGlobOf(tree, path) ?? [])));
  return {
    frameworks: [...new Set(found.map(({ name }) => name))],
    layers,
    migrations: sorted(new Set(migrations)),
  };
}
