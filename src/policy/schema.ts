import { z } from 'zod';
import { toTreePath } from '../files/paths.js';
import { glob, globs } from './glob-schema.js';
import { patternsSchema } from './pattern-schema.js';

const complexity = z
  .strictObject({
    max: z.int().min(1).optional().describe('The limit for each function. With none set, 20 warns.'),
    count: z
      .enum(['eslint', 'escomplex'])
      .optional()
      .describe("Whose way of counting branches to follow. Default: ESLint's `complexity` rule."),
  })
  .optional()
  .describe('Cyclomatic complexity, for each function.');

const layer = z.strictObject({
  paths: globs.describe('The files of the layer: globs or folders.'),
  mayImport: z.array(z.string()).optional().describe('The other layers that it may import. Default: none.'),
  forbidden: z
    .array(z.string().min(1))
    .optional()
    .describe('Packages and file globs that its files may not start to import.'),
});

const layers = z.record(z.string(), layer).superRefine((declared, context) => {
  const names = Object.keys(declared);
  for (const [name, { mayImport = [] }] of Object.entries(declared)) {
    for (const unknown of mayImport.filter((other) => !names.includes(other))) {
      const message = `unknown layer '${unknown}'. The layers are: ${names.join(', ')}`;
      context.addIssue({ code: 'custom', path: [name, 'mayImport'], message });
    }
  }
});

const command = z.string().trim().min(1);

const timeout = z.number().positive().max(86_400).optional();

const contract = z.strictObject({
  files: globs.describe('The files that must parse and validate.'),
  schema: glob.describe(
    'A JSON Schema, an aontu or CUE spec, or an exported TypeScript type as `path/to/file.ts#Name`.',
  ),
  mustRefuse: glob.optional().describe('A folder of instances that the spec must refuse.'),
  unique: z
    .array(z.string().min(1))
    .optional()
    .describe('Fields that may not repeat: a column, a field of a top-level list, or `$.routes[*].path`.'),
  format: z
    .enum(['json', 'jsonc', 'yaml', 'toml', 'edn', 'csv', 'tsv'])
    .optional()
    .describe('How to read the files. Default: by extension.'),
});

const severities = z
  .record(z.string(), z.enum(['reject', 'warn', 'off']))
  .describe('For each rule name, whether its findings reject, warn or are dropped.');

const override = z.strictObject({ files: globs, complexity, severity: severities.optional() });

export const policySchema = z.strictObject({
  $schema: z.string().optional(),
  api: z
    .strictObject({
      entryPoints: globs
        .optional()
        .describe('The files whose exports are public. Default: what package.json publishes.'),
      witnesses: z.boolean().optional().describe('Attach a compiler-checked consumer to each break.'),
    })
    .optional(),
  complexity,
  layers: layers
    .optional()
    .describe('Layers by name. A file in no layer is free, and any layer may import it.'),
  imports: z
    .strictObject({
      forbidden: z
        .array(z.string().min(1))
        .optional()
        .describe('Packages, with their subpaths, and file globs that no file may start to import.'),
      dependencyCruiser: glob.optional().describe('A dependency-cruiser configuration file to enforce.'),
    })
    .optional(),
  types: z
    .strictObject({
      timeoutSeconds: timeout.describe(
        'How long the compiler may go without an answer before the verdict is GATE_ERROR. Default: 60.',
      ),
    })
    .optional(),
  run: z
    .strictObject({
      prepare: z
        .union([command, z.array(command)])
        .optional()
        .describe('A shell command, or several, that brings generated types up to date.'),
      lint: z.enum(['eslint', 'oxlint', 'biome']).optional().describe('The linter whose new errors reject.'),
      tests: z
        .enum(['vitest', 'jest', 'node'])
        .optional()
        .describe('The runner with which the old version of an edited test judges the new code.'),
      timeoutSeconds: timeout.describe(
        'How long one run of a tool may take before the verdict is GATE_ERROR. Default: 300.',
      ),
    })
    .optional()
    .describe("The project's own tools, at a finish and in `check`. Nothing runs unless it is named here."),
  contracts: z.array(contract).optional().describe('Data files, and the specs that they are held to.'),
  dependencies: z
    .strictObject({
      allow: z
        .array(z.string().min(1))
        .optional()
        .describe('Globs of the package names, and of the URLs, that a change may add.'),
      allowScripts: z
        .array(z.string().min(1))
        .optional()
        .describe('The exact commands that a change may add as install scripts.'),
    })
    .optional(),
  wireFormats: z
    .array(
      z.strictObject({
        files: globs,
        symbols: globs.optional().describe('Globs of declaration names. Default: every exported one.'),
      }),
    )
    .optional()
    .describe('Declarations whose fields must keep their order and their numbers.'),
  patterns: patternsSchema,
  tests: globs.optional().describe('Test files, beside those with the usual names and in the usual folders.'),
  protect: globs.optional().describe('Files that only a person may change.'),
  appendOnly: globs
    .optional()
    .describe('Where new files may be added, and those of the base may not change or go.'),
  generated: globs
    .optional()
    .describe('Files that are resolved and type-checked, but not held to authoring rules.'),
  decisions: z
    .strictObject({
      directory: z
        .string()
        .refine(
          (path) => toTreePath(path) !== undefined,
          'expected a folder below the root, such as docs/adr',
        )
        .optional()
        .describe('The folder of decision records. Default: the one in .adr-dir, and the usual ones.'),
    })
    .optional(),
  agents: z
    .strictObject({
      scopes: z
        .record(z.string(), globs)
        .optional()
        .describe('For each label that an agent gives as its write_scope, the files that it stands for.'),
      tools: z
        .record(z.string(), z.array(z.string().min(1)))
        .optional()
        .describe("For each tool name in the agent registry, the hosts' tools that it stands for."),
    })
    .optional(),
  hooks: z
    .strictObject({
      mode: z
        .enum(['enforce', 'observe'])
        .optional()
        .describe('In observe mode, hooks log their verdicts and block nothing. Default: enforce.'),
      ask: z
        .array(z.enum(['claude', 'gemini', 'copilot']))
        .optional()
        .describe(
          'The hosts that put an API break, a new dependency or a protected file to their user. The others deny it. Default: [claude].',
        ),
      finishAttempts: z
        .int()
        .min(1)
        .max(5)
        .optional()
        .describe('How often in a row an agent is sent back from its finish. Default: 3.'),
    })
    .optional(),
  plugins: z
    .array(z.string().min(1))
    .optional()
    .describe('Project files or packages whose default export is a rule or a list of rules.'),
  severity: severities.optional(),
  overrides: z.array(override).optional().describe('Settings for some files. A later entry wins.'),
});

/** The object that `prewrite.yaml` holds. */
export type Policy = z.output<typeof policySchema>;
