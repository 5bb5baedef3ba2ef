import { z } from 'zod';
import { validate } from '../../../support/validate.js';

/** A regular expression, or a list of alternatives. */
const pattern = z.union([z.string(), z.array(z.string())]).transform((written) => [written].flat().join('|'));
const names = z.array(z.string());
const severity = z.enum(['error', 'warn', 'info', 'ignore']).default('warn');
const paths = { path: pattern.optional(), pathNot: pattern.optional() };
const step = { ...paths, dependencyTypes: names.optional(), dependencyTypesNot: names.optional() };

const via = z.union([pattern.transform((path) => ({ path })), z.object(step)]);
const from = z.looseObject({ ...paths, orphan: z.boolean().optional() });
const to = z.looseObject({
  ...step,
  ancestor: z.boolean().optional(),
  circular: z.boolean().optional(),
  couldNotResolve: z.boolean().optional(),
  dynamic: z.boolean().optional(),
  moreThanOneDependencyType: z.boolean().optional(),
  preCompilationOnly: z.boolean().optional(),
  via: via.optional(),
  viaOnly: via.optional(),
  viaNot: pattern.optional(),
  viaSomeNot: pattern.optional(),
});
const rule = z.object({
  name: z.string().default('unnamed'),
  comment: z.string().optional(),
  severity,
  scope: z.string().optional(),
  module: z.record(z.string(), z.unknown()).optional(),
  from: from.default({}),
  to: to.default({}),
});

const filter = z.union([
  pattern.transform((path) => ({ path, dynamic: undefined })),
  z.object({ path: pattern.optional(), dynamic: z.boolean().optional() }),
]);
const options = z.looseObject({
  exclude: filter.optional(),
  includeOnly: filter.optional(),
  doNotFollow: filter.optional(),
  moduleSystems: names.optional(),
  parser: z.string().optional(),
  tsPreCompilationDeps: z.union([z.boolean(), z.literal('specify')]).optional(),
  detectJSDocImports: z.boolean().optional(),
  detectProcessBuiltinModuleCalls: z.boolean().optional(),
  combinedDependencies: z.boolean().optional(),
  builtInModules: z.object({ add: names.optional(), override: names.optional() }).optional(),
});

const configuration = z.object({
  forbidden: z.array(rule).default([]),
  allowed: z.array(rule).default([]),
  allowedSeverity: severity,
  required: z.array(rule).default([]),
  options: options.default({}),
});

export type CruiserRule = z.output<typeof rule>;
export type CruiserOptions = z.output<typeof options>;
/** Conditions on one dependency, or on one step of a cycle. */
export type StepConditions = z.output<z.ZodObject<typeof step>>;

export interface CruiserConfig {
  /** Those about a dependency, and those about a file that is an orphan. */
  readonly forbidden: readonly CruiserRule[];
  readonly orphanRules: readonly CruiserRule[];
  readonly allowed: readonly CruiserRule[];
  readonly allowedSeverity: CruiserRule['severity'];
  readonly options: CruiserOptions;
  /** A sentence for each thing in the configuration that is not enforced. */
  readonly unenforced: readonly string[];
}

/** Options that change which dependencies dependency-cruiser sees, and that are not followed here. */
const UNFOLLOWED_OPTIONS = [
  'baseDir',
  'babelConfig',
  'webpackConfig',
  'exoticRequireStrings',
  'extraExtensionsToScan',
  'maxDepth',
  'preserveSymlinks',
  'focus',
  'reaches',
];

function unenforcedAttributes({ scope, module, from: source, to: target }: CruiserRule): string[] {
  const unknown = (group: string, written: object, known: object): string[] =>
    Object.keys(written)
      .filter((key) => !(key in known))
      .map((key) => `${group}.${key}`);
  return [
    ...(scope === 'folder' ? ['scope: folder'] : []),
    ...unknown('module', module ?? {}, {}),
    ...unknown('from', source, from.shape),
    ...unknown('to', target, to.shape),
  ];
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function parseCruiserConfig(value: unknown, path: string): CruiserConfig {
  const parsed = validate(configuration, value, (mistakes) => new Error(`${path} is invalid: ${mistakes}.`));
  const isOn = (candidate: CruiserRule): boolean => candidate.severity !== 'ignore';
  const forbidden = parsed.forbidden.filter(isOn);
  const enforced = forbidden.filter((candidate) => unenforcedAttributes(candidate).length === 0);
  const allowed = parsed.allowedSeverity === 'ignore' ? [] : parsed.allowed;
  const isAboutFiles = (candidate: CruiserRule): boolean =>
    candidate.from.orphan !== undefined || 'reachable' in candidate.to || candidate.module !== undefined;
  return {
    ...parsed,
    forbidden: enforced.filter((candidate) => !isAboutFiles(candidate)),
    orphanRules: enforced.filter(isAboutFiles),
    allowed: allowed.filter((candidate) => !isAboutFiles(candidate) && candidate.scope !== 'folder'),
    unenforced: [
      ...forbidden
        .filter((candidate) => !enforced.includes(candidate))
        .map(
          (candidate) =>
            `The rule '${candidate.name}' is not enforced, as it uses ${unenforcedAttributes(candidate).join(', ')}.`,
        ),
      ...allowed
        .flatMap((candidate) => [
          ...unenforcedAttributes(candidate),
          ...(candidate.from.orphan === undefined ? [] : ['from.orphan']),
        ])
        .map((attribute) => `${attribute} is not enforced in 'allowed' rules.`),
      ...parsed.required
        .filter(isOn)
        .map(({ name }) => `The rule '${name}' is not enforced, as it is a 'required' rule.`),
      ...UNFOLLOWED_OPTIONS.filter((name) => isSet(parsed.options[name])).map(
        (name) => `options.${name} is not applied.`,
      ),
    ],
  };
}
