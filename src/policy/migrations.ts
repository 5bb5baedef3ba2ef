import { directoryOf, joinPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';

/** How tools lay their migrations out, and the glob for those of one folder. */
const LAYOUTS: readonly (readonly [pattern: RegExp, glob: string])[] = [
  // Prisma, and Drizzle since 1.0.
  [/^((?:.*\/)?(?:migrations|drizzle))\/\d[^/]*\/migration\.sql$/, '*/migration.sql'],
  // Flyway.
  [/^(.+)\/V\d[\d._]*__[^/]+\.sql$/, 'V*.sql'],
  // MikroORM.
  [/^((?:.*\/)?migrations)\/Migration\d{8,}[^/]*\.[jt]s$/, 'Migration*'],
  // TypeORM, Knex, Sequelize, Kysely, Supabase, D1, Rails, Django and others.
  [
    /^((?:.*\/)?(?:migrations?|db\/migrate))\/\d{3,}[^/]*(?<!\.test|\.spec|\.d)\.(sql|[cm]?[jt]s|rb|py)$/,
    '[0-9]*',
  ],
];

/** For a database migration of a well-known tool, a glob that matches it and its siblings. */
export function migrationGlobOf(tree: Tree, path: string): string | undefined {
  const folder = directoryOf(path);
  if (path.endsWith('.sql') && tree.isFile(joinPath(folder, 'meta/_journal.json')))
    return joinPath(folder, '*.sql');
  for (const [pattern, glob] of LAYOUTS) {
    const [, top] = pattern.exec(path) ?? [];
    if (top !== undefined) return joinPath(top, glob);
  }
  return undefined;
}
