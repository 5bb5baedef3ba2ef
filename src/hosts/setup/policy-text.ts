import { excerpt } from '../../support/text.js';
import { proseList } from '../../support/words.js';
import type { Survey } from '../../engine/inspect/survey.js';

const quoted = (text: string): string => JSON.stringify(text);

function apiPart({ published }: Survey): string {
  const today = published.length > 0 ? excerpt(published.join(', '), 80) : 'nothing';
  return `# A change may not break what package.json publishes: today, ${today}.
# To name the public files yourself:
# api:
#   entryPoints: [src/index.ts]`;
}

function complexityPart(): string {
  return `# A function that grows past 20 branches gets a warning. To reject it:
# complexity:
#   max: 20`;
}

function layersPart({ sourceFolders, application: { frameworks, layers } }: Survey): string {
  if (layers.length > 0) {
    const lines = layers.map(({ name, paths, forbidden }) => {
      const packages = forbidden.length > 0 ? forbidden : ['node:fs'];
      return `#   ${name}: { paths: [${paths.map(quoted).join(', ')}], forbidden: [${packages.map(quoted).join(', ')}] }`;
    });
    return `# This project uses ${proseList(frameworks)}. To keep storage out of its ${proseList(layers.map(({ name }) => name))}:
# layers:
${lines.join('\n')}`;
  }
  const [inner, outer] = sourceFolders.length > 1 ? sourceFolders : ['domain', 'infra'];
  return `# Which folders may import which. A file in no layer is free.
# layers:
#   ${inner}: { paths: ["src/${inner}/**"], mayImport: [], forbidden: [some-package] }
#   ${outer}: { paths: ["src/${outer}/**"], mayImport: [${inner}] }`;
}

function appendOnlyPart({ application: { migrations } }: Survey): string {
  const list = migrations.map((glob) => `\n  - ${quoted(glob)}`).join('');
  return `# Where new files may be added, and old ones may not change, as with database migrations.
${list === '' ? '# appendOnly: ["migrations/**"]' : `appendOnly:${list}`}`;
}

function importsPart({ cruiserConfig }: Survey): string {
  const imports = cruiserConfig
    ? `imports:\n  dependencyCruiser: ${cruiserConfig}\n  # `
    : '# imports:\n#   ';
  return `# What no file may start to import.\n${imports}forbidden: [some-package]`;
}

function generatedPart({ generated }: Survey): string {
  const list = generated.map((glob) => `\n  - ${quoted(glob)}`).join('');
  return `# Files that a program writes. They are type-checked, and held to no other rule.
${list === '' ? '# generated: ["src/gen/**"]' : `generated:${list}`}`;
}

function runPart({ tools }: Survey): string {
  const lines = Object.entries(tools).flatMap(([key, value]) =>
    value === undefined ? [] : `\n  ${key}: ${Array.isArray(value) ? JSON.stringify(value) : value}`,
  );
  return `# The project's own tools, at an agent's finish and in \`prewrite check\`. They run the code under review.
${lines.length === 0 ? '# run: { prepare: svelte-kit sync, lint: eslint, tests: vitest }' : `run:${lines.join('')}`}`;
}

const FURTHER = `# Files that only a person may change. This one, the hooks and the approvals always are.
# protect: ["infra/**"]

# Packages that a change may add.
# dependencies:
#   allow: ["@types/*"]

# Data files, and the schema that each is held to.
# contracts:
#   - { files: [config/routes.json], schema: schemas/routes.json }

# For any rule: reject, warn or off.
# severity:
#   cycle: warn`;

export function policyText(survey: Survey, installedIn: string, observe: boolean): string {
  const parts = [
    `# yaml-language-server: $schema=${installedIn}/dist/policy.schema.json
# The policy of prewrite. Every key is optional, and only what a change brings in is held against it.`,
    `# With observe, the hooks of agents block nothing, and \`prewrite log\` shows what enforce would block.
hooks:
  mode: ${observe ? 'observe' : 'enforce'}`,
    ...[apiPart, complexityPart, layersPart, importsPart, appendOnlyPart, generatedPart, runPart].map(
      (part) => part(survey),
    ),
    FURTHER,
  ];
  return `${parts.join('\n\n')}\n`;
}
