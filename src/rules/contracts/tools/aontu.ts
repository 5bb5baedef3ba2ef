import { createRequire } from 'node:module';
import { canonical, type DataPath } from '../../../data/data-path.js';
import { excerpt } from '../../../support/text.js';
import { PROBLEMS } from '../problem-messages.js';
import { withinTime } from '../schema/runaway.js';
import { beside, SpecFiles } from '../spec-files.js';
import { CannotJudge, type Spec, SpecFault } from '../spec.js';
import { type Input, rememberRun, throughTool, type ToolProblem, withIndexes } from './exchange.js';

interface Site {
  readonly file: string;
  readonly row: number;
  readonly col: number;
  readonly role: 'data' | 'schema';
  readonly value?: string;
}

interface AontuFinding {
  readonly code: string;
  readonly class: string;
  readonly severity: string;
  readonly path: string;
  readonly message: string;
  readonly note?: string;
  readonly sites: readonly Site[];
}

type Vet = (schema: string, data: string, options: object) => { verdict: string; findings: AontuFinding[] };

const INSTALL = 'Install it with `npm install --save-dev aontu@0.72.0`.';
const INCLUDE = /@\s*(["'`])([^"'`\n]+)\1/g;

/** The project's own copy, or else the one beside prewrite. */
function findVet(root: string): Vet {
  for (const from of [`${root}/package.json`, import.meta.url]) {
    try {
      const { vet } = createRequire(from)('aontu') as { vet?: Vet };
      if (vet) return vet;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new CannotJudge(
    `An aontu spec needs version 0.72 of the 'aontu' package, which is not installed. ${INSTALL}`,
    INSTALL,
  );
}

/** Points each include at a copy in `memory`, which is all that aontu is allowed to read. */
function withIncludes(files: SpecFiles, path: string, text: string, memory: Record<string, string>): string {
  return text.replace(INCLUDE, (whole, _quote, reference: string) => {
    const base = beside(path, reference);
    const candidates = base === undefined ? [] : ['', '.aon', '.aontu'].map((extension) => base + extension);
    const target = candidates.find((candidate) => files.read(candidate) !== undefined);
    if (target === undefined) return whole;
    if (!Object.hasOwn(memory, `/${target}`)) {
      const included = files.require(target);
      memory[`/${target}`] = included;
      if (/\.aon(tu)?$/.test(target)) memory[`/${target}`] = withIncludes(files, target, included, memory);
    }
    return `@${JSON.stringify(`/${target}`)}`;
  });
}

export function loadAontu(files: SpecFiles, path: string, fragment: string | undefined): Spec {
  const included: Record<string, string> = {};
  const source = withIncludes(files, path, files.require(path), included);
  const run = (input: Input, mem: Record<string, string>): ToolProblem[] => {
    const vet = findVet(files.tree.root);
    const options = { at: fragment, maxErrors: 1000, trust: { include: { mem } } };
    const { verdict, findings } = rememberRun([files.tree.root, source, input.text, options], () =>
      withinTime(() => vet(source, input.text, options)),
    );
    const errors = findings.filter(({ severity }) => severity === 'error');
    if (verdict === 'error') throw faultOf(path, errors[0]);
    return errors.map((finding) => problemOf(finding, input, fragment));
  };
  return {
    verify: () => void run({ text: '{}' }, included),
    check: (instance) =>
      throughTool(instance, (input) => {
        if (input.paths) return run(input, included);
        const memory = { ...included };
        return run(
          { text: withIncludes(new SpecFiles(files.tree), instance.path, input.text, memory) },
          memory,
        );
      }),
  };
}

function causeOf({ message }: AontuFinding): string {
  return excerpt(message.replace(/^\[[^\]]*\]: | at path .*/g, ''));
}

function faultOf(path: string, finding: AontuFinding | undefined): SpecFault {
  const site = finding?.sites.find(({ file, row }) => file === 'schema' && row > 0);
  const cause = finding ? `${causeOf(finding)} (${finding.code} at ${finding.path})` : 'it does not evaluate';
  return new SpecFault(path, `aontu says: ${cause}`, site && { line: site.row, column: site.col });
}

/** aontu's own path leaves out an unknown key, and the entry that lacks one. The place in the data has both. */
function pathOf(
  finding: AontuFinding,
  site: Site | undefined,
  { text, paths }: Input,
  anchor: string = '',
): DataPath {
  const outer = anchor.split('.').filter((step) => step !== '$' && step !== '').length;
  const printed = withIndexes(finding.path.split('.').slice(1 + outer));
  const exact = site && paths?.[site.row - 1];
  if (exact) return finding.code.endsWith('spread_required') ? [...exact, ...printed.slice(-1)] : exact;
  if (!site || finding.code !== 'closed') return printed;
  const key = /([\w-]+)["']?\s*:\s*$/.exec(text.split('\n')[site.row - 1]?.slice(0, site.col - 1) ?? '')?.[1];
  return key === undefined ? printed : [...printed, key];
}

function problemOf(finding: AontuFinding, input: Input, anchor: string | undefined): ToolProblem {
  const site = finding.sites.find(({ role, file, row }) => role === 'data' && file === 'data' && row > 0);
  const wanted = excerpt(finding.sites.find(({ role }) => role === 'schema')?.value ?? '');
  const path = pathOf(finding, site, input, anchor);
  const isAboutKey = finding.code === 'closed' || finding.class === 'incomplete';
  const lacksEntry = !input.paths && finding.code.endsWith('spread_required');
  let complaint = `is refused: ${causeOf(finding)}`;
  if (finding.code === 'closed') complaint = 'is not permitted, as the spec closes its map';
  else if (finding.class === 'incomplete') complaint = `is required${wanted && `, and must be ${wanted}`}`;
  else if (wanted && site) complaint = `must be ${wanted}, but is ${excerpt(site.value ?? '')}`;
  if (finding.note) complaint += ` (${excerpt(finding.note)})`;
  return {
    path,
    also: isAboutKey
      ? [path.slice(0, -1), ...(lacksEntry ? [[...path.slice(0, -1), '&', ...path.slice(-1)]] : [])]
      : [],
    atKey: isAboutKey,
    position: site ? { line: site.row, column: site.col } : {},
    messageAt: (at) => PROBLEMS.refusedByAontu({ path: at, complaint }),
    fault: canonical([finding.code, wanted, site?.value]),
    form: complaint,
  };
}
