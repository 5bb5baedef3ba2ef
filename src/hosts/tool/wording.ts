import { hanging } from '../../verdict/output/wording.js';
import type { FileRules, GoverningRecord } from '../../engine/inspect/file-rules.js';
import type { FileSymbols } from '../../engine/inspect/file-symbols.js';

type Line = string | false | undefined;

function listed(heading: string, lines: readonly Line[]): string {
  return [heading, ...lines.flatMap((line) => (line ? `- ${hanging(line.trimEnd(), '    ')}` : []))].join(
    '\n',
  );
}

function joined(words: string | readonly string[]): string {
  return [words].flat().join(', ');
}

function layersIn(layers: Readonly<Record<string, readonly string[]>>): string {
  return joined(Object.entries(layers).map(([name, paths]) => `'${name}' (${joined(paths)})`)) || 'no layer';
}

function importLines({ layer, imports }: FileRules): Line[] {
  return [
    layer &&
      `Layer '${layer.name}'. It may import ${layersIn(layer.mayImport)} beside its own. Closed to it: ${layersIn(layer.mayNotImport)}.`,
    imports?.forbidden && `Forbidden imports: ${joined(imports.forbidden)}.`,
    imports?.dependencyCruiser && `Its imports are held to ${imports.dependencyCruiser}.`,
  ];
}

function codeLines({ complexity, publicSymbols, patterns, wireFormats = [] }: FileRules): Line[] {
  return [
    complexity &&
      `A function's cyclomatic complexity may be ${complexity.max}. More ${complexity.severity === 'warn' ? 'warns' : 'is rejected'}.`,
    publicSymbols && `Public API, which must stay compatible: ${joined(publicSymbols)}.`,
    ...(patterns?.restricted ?? []).map(
      ({ use, onlyInside, message = '' }) =>
        `Do not use ${joined(use)}${onlyInside ? ` outside ${joined(onlyInside)}` : ''}. ${message}`,
    ),
    ...(patterns?.forbidden ?? []).map(({ pattern, message }) => `Do not write \`${pattern}\`. ${message}`),
    ...wireFormats.map(
      ({ symbols = 'its exports' }) => `The fields of ${joined(symbols)} must keep their order and numbers.`,
    ),
  ];
}

function dataLines({ contracts = [], dependencies }: FileRules): Line[] {
  return [
    ...contracts.map(({ files, schema, unique, mustRefuse }) =>
      [
        `Contract: ${joined(files)} must validate against ${schema}.`,
        unique ? ` No repeats in ${joined(unique)}.` : '',
        mustRefuse ? ` The spec must refuse what is in ${mustRefuse}.` : '',
      ].join(''),
    ),
    dependencies?.allow && `Dependencies that may be added: ${joined(dependencies.allow) || 'none'}.`,
    dependencies?.allowScripts && `Install scripts that may be added: ${joined(dependencies.allowScripts)}.`,
  ];
}

function recordLine({ id, path, mustBeListed, text }: GoverningRecord): string {
  return `Follow ${path}${mustBeListed ? `, and list "${id}" under \`decisions\` in the mutation` : ''}:\n${text}`;
}

export function describeRules(rules: FileRules): string {
  const { path, exists, policyError, refusals = [], generated, severity, decisions = [] } = rules;
  return listed(`Rules for ${path}${exists ? '' : ', which does not exist yet'}, beside the built-in ones:`, [
    policyError && `The policy is broken: ${policyError}`,
    ...refusals.map(({ error, hint }) => `Any change is rejected. ${error} ${hint}`),
    generated && 'It is generated, so it is type-checked but not held to authoring rules.',
    ...importLines(rules),
    ...codeLines(rules),
    ...dataLines(rules),
    severity && `Severities: ${joined(Object.entries(severity).map((entry) => entry.join(': ')))}.`,
    ...decisions.map(recordLine),
  ]);
}

export function describeSymbols(file: FileSymbols): string {
  const { path, complexityLimit, symbols, otherFunctions, exportStatements, omitted, source } = file;
  const limit = complexityLimit === undefined ? '' : ` (complexity limit ${complexityLimit})`;
  return listed(`Symbols of ${path}${limit}:`, [
    ...symbols.map(({ name, line, endLine, signature, public: isPublic, complexity }) => {
      const facts = [
        `lines ${line}-${endLine}`,
        isPublic && 'public',
        complexity && `complexity ${complexity}`,
      ];
      return `${name} [${facts.filter(Boolean).join(', ')}] ${signature}`;
    }),
    ...otherFunctions.map(({ name, line, complexity }) => `${name} [line ${line}, complexity ${complexity}]`),
    ...exportStatements,
    omitted > 0 && `… and ${omitted} more. Pass \`symbol\` to see one declaration and its members.`,
    source && `Source:\n${source}`,
  ]);
}
