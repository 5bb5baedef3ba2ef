import type { Policy } from '../../policy/schema.js';

/** A program that writes a project's types. */
export interface Generator {
  /** The package that brings it. */
  readonly dependency: string;
  readonly command: string;
  /** A file, from the package's folder, that shows it to be in use. */
  readonly evidence: RegExp;
  /** The files whose text decides what it writes. */
  readonly inputs: RegExp;
  /** The further files whose mere presence does. */
  readonly places?: RegExp;
  /** The specifiers of the modules that it writes. */
  readonly modules: RegExp;
  /** The names that it declares, which need no import. */
  readonly globals?: RegExp;
  /** Whether those names stand for the project's own code, so that any file may rest on them. */
  readonly typesEverything?: boolean;
}

export const GENERATORS: readonly Generator[] = [
  {
    dependency: '@sveltejs/kit',
    command: 'svelte-kit sync',
    evidence: /^(svelte\.config\.|src\/routes\/)/,
    inputs: /(^|\/)(\+[^/]*\.[jt]s|(svelte|vite)\.config\.\w+|params\/.*|\.env[^/]*)$/,
    places: /(^|\/)(static\/|\+[^/]*$)/,
    modules: /(^|\/)\$types(\.js)?$|^\$(env|app)\//,
  },
  {
    dependency: 'nuxt',
    command: 'nuxt prepare',
    evidence: /^nuxt\.config\./,
    // A module may read any script or data, but of components only the pages are read.
    inputs: /(^|\/)pages\/|(?<!\.(vue|s?css))$/,
    places: /./,
    modules: /^#/,
    globals: /./,
    typesEverything: true,
  },
  {
    dependency: 'next',
    command: 'next typegen',
    evidence: /^(src\/)?(app|pages)\//,
    inputs: /(^|\/)(next\.config\.\w+|\.env[^/]*)$/,
    places: /(^|\/)(app|pages)\//,
    modules: /\.next\//,
    globals: /^(PageProps|LayoutProps|RouteContext)$/,
  },
  {
    dependency: 'prisma',
    command: 'prisma generate',
    evidence: /\.prisma$/,
    inputs: /\.prisma$|(^|\/)prisma\.config\.\w+$/,
    modules: /prisma|generated/,
  },
];

/** Of any other command, nothing is known. */
const UNKNOWN: Omit<Generator, 'dependency' | 'command' | 'evidence'> = {
  inputs: /./,
  modules: /^[.#$~]|^@\//,
};

export function prepareCommandsOf(policy: Policy): string[] {
  return [policy.run?.prepare ?? []].flat();
}

/** What is known of each program that a policy's `run.prepare` starts. */
export function generatorsOf(policy: Policy): (typeof UNKNOWN & Partial<Generator>)[] {
  return prepareCommandsOf(policy)
    .flatMap((line) => line.split(/&&|;|\n/))
    .filter((part) => !/^\s*(cd\s|$)/.test(part))
    .map(
      (part) => GENERATORS.find(({ command }) => part.replace('nuxi', 'nuxt').includes(command)) ?? UNKNOWN,
    );
}

/** No generator of types reads these. */
export function isProse(path: string): boolean {
  return /(^|\/)(README|CHANGELOG|LICENSE|CONTRIBUTING|AGENTS|CLAUDE)[^/]*$|^\.(github|prewrite|changeset)\//.test(
    path,
  );
}
