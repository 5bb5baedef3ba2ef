import semver, { type SemVer } from 'semver';

import { z } from 'zod';
import { yamlValue } from '../../data/yaml.js';
import type { Tree } from '../../files/tree.js';
import { ArgumentError, messageOf } from '../../support/errors.js';
import { matchesGlobs } from '../../support/globs.js';
import { plainText } from '../../support/text.js';
import { validate } from '../../support/validate.js';
import { type Level, LEVELS, raised } from './versions.js';

const CHANGESET = /^\.changeset\/(?!(?:README|AGENTS|CLAUDE|GEMINI)\.md$)([^/.][^/]*)\.md$/i;

const releasesSchema = z.record(z.string(), z.enum([...LEVELS, 'none'])).nullable();
const groupsSchema = z.array(z.array(z.string())).default([]);
const configSchema = z.object({ fixed: groupsSchema, linked: groupsSchema }).nullable();
const preSchema = z
  .object({ mode: z.string(), tag: z.string(), changesets: z.array(z.string()).default([]) })
  .nullable();

function read<Schema extends z.ZodType>(path: string, text: string, schema: Schema): z.output<Schema> {
  const fail = (cause: string): Error => new ArgumentError(`${path} cannot be read: ${cause}`);
  let value: unknown;
  try {
    value = yamlValue(text);
  } catch (error) {
    throw fail(messageOf(error));
  }
  return validate(schema, value, fail);
}

/** The changesets that have yet to be turned into versions. */
export class Changesets {
  readonly #pending: readonly { path: string; name: string; level: string }[];
  readonly #config: z.output<typeof configSchema>;
  readonly #prereleaseTag: string | undefined;

  constructor(tree: Tree) {
    const textOf = (path: string): string => plainText(tree.read(path) ?? '');
    const pre = read('.changeset/pre.json', textOf('.changeset/pre.json'), preSchema);
    this.#config = read('.changeset/config.json', textOf('.changeset/config.json'), configSchema);
    this.#prereleaseTag = pre?.mode === 'pre' ? pre.tag : undefined;
    this.#pending = tree.paths().flatMap((path) => {
      const id = CHANGESET.exec(path)?.[1];
      if (id === undefined || (pre?.mode === 'pre' && pre.changesets.includes(id))) return [];
      const head = /^\s*---([^]*?)\n\s*---/.exec(textOf(path))?.[1];
      if (head === undefined)
        throw new ArgumentError(`${path} does not start with a block between two '---' lines.`);
      return Object.entries(read(path, head, releasesSchema) ?? {}).map(([name, level]) => ({
        path,
        name,
        level,
      }));
    });
  }

  /**
   * The version that the changesets will give a package, and their paths. A group takes its highest bump from its
   * highest version. `versions` has every package's.
   */
  planFor(
    name: string,
    current: SemVer,
    versions: ReadonlyMap<string, SemVer>,
  ): { version: SemVer; paths: string[] } {
    const { fixed = [], linked = [] } = this.#config ?? {};
    // A linked package follows its group only when it is released itself.
    const isReleased = this.#pending.some((release) => release.name === name && release.level !== 'none');
    const group = [...fixed, ...(isReleased ? linked : [])].find((globs) => matchesGlobs(name, globs)) ?? [
      name,
    ];
    const own = this.#pending.filter((release) => matchesGlobs(release.name, group));
    const level = LEVELS.find((candidate) => own.some((release) => release.level === candidate));
    const [highest = current] = semver.rsort(
      [...versions].flatMap(([member, version]) => (matchesGlobs(member, group) ? [version] : [])),
    );
    return {
      version: level ? this.#next(highest, level) : current,
      paths: [...new Set(own.map(({ path }) => path))],
    };
  }

  #next(current: SemVer, level: Level): SemVer {
    const next = raised(current, level);
    if (this.#prereleaseTag === undefined) return next;
    const count = current.prerelease.at(-1);
    return new semver.SemVer(
      `${next.version}-${this.#prereleaseTag}.${typeof count === 'number' ? count + 1 : 0}`,
    );
  }
}
