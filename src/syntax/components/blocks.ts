export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The code of one `<script>` element. */
export interface ScriptBlock extends Span {
  readonly attributes: ReadonlyMap<string, string>;
  /** Whether it runs for each instance, as against once when the module loads. */
  readonly isPerInstance: boolean;
}

/** A component, split as its compiler splits it before it parses any part. */
export interface Blocks {
  readonly scripts: readonly ScriptBlock[];
  /** The text with all but the markup blanked. */
  readonly markup: string;
}

/** A script in `<svelte:head>` or in a string is the page's, and not the component's. */
const BLOCK =
  /<!--[^]*?(?:-->|$)|<svelte:head>[^]*?(?:<\/svelte:head>|$)|(?<=(?:^|[\n>])[ \t]{0,16})(<(script|style)((?:\s+[^\s=<>'"/]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>'"]+))?)*)\s*>)([^]*?)(?:<\/\2\s*>|$)/g;
const ATTRIBUTE = /([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
const SCRIPT_LANGUAGE = /^(|module|(text\/|application\/)?([jt]sx?|(java|type)script))$/;

/** Spaces in place of a text, with its lines kept. */
export function blank(text: string): string {
  return text.replace(/[^\n\r\u2028\u2029]+/g, (run) => ' '.repeat(run.length));
}

export function blocksOf(path: string, text: string): Blocks {
  const scripts: ScriptBlock[] = [];
  for (const { index, 1: opening = '', 2: tag, 3: written = '', 4: code = '' } of text.matchAll(BLOCK)) {
    const attributes = new Map(
      Array.from(written.matchAll(ATTRIBUTE), ([, name = '', ...values]) => [name, values.join('')]),
    );
    if (tag === 'script' && SCRIPT_LANGUAGE.test(attributes.get('lang') ?? attributes.get('type') ?? '')) {
      const start = index + opening.length;
      const isPerInstance = path.endsWith('.vue')
        ? attributes.has('setup')
        : !attributes.has('module') && attributes.get('context') !== 'module';
      scripts.push({ start, end: start + code.length, attributes, isPerInstance });
    }
  }
  const markup = text.replace(BLOCK, (whole) => (whole.startsWith('<svelte:head') ? whole : blank(whole)));
  return { scripts, markup };
}

export function isWithin(spans: readonly Span[], offset: number): boolean {
  return spans.some(({ start, end }) => start <= offset && offset <= end);
}
