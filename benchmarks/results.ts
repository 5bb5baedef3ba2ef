import type { Timing } from './measure.js';

export interface Settings {
  readonly seed: number;
  /** How many edits of each kind are timed. */
  readonly rounds: number;
}

interface Figure extends Timing {
  readonly input: string;
  readonly what: string;
  readonly megabytes?: number;
}

export interface Ratio {
  readonly what: string;
  readonly input: string;
  readonly ours: number;
  readonly theirs: number;
  readonly target: number;
}

const rounded = (value: number): string =>
  value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export class Results {
  readonly figures: Figure[] = [];
  readonly ratios: Ratio[] = [];

  /** Records a timing, and gives its median. */
  time(input: string, what: string, timing: Timing, megabytes?: number): number {
    this.figures.push({ input, what, ...timing, megabytes });
    console.error(`${input}: ${what}: ${rounded(timing.median)} ms`);
    return timing.median;
  }

  compare(ratio: Ratio): void {
    this.ratios.push(ratio);
    console.error(`${ratio.input}: ${ratio.what}: ${rounded(ratio.ours)} / ${rounded(ratio.theirs)}`);
  }

  toMarkdown(): string {
    const ratios = this.ratios
      .toSorted((a, b) => this.#rank(a) - this.#rank(b))
      .map(({ what, input, ours, theirs, target }) => [
        what,
        input,
        rounded(ours),
        rounded(theirs),
        (ours / theirs).toFixed(2),
        `${target}${ours / theirs <= target ? '' : ', missed'}`,
      ]);
    const figures = this.figures.map(({ input, what, median, p90, megabytes }) => [
      input,
      what,
      rounded(median),
      rounded(p90),
      megabytes?.toFixed(0) ?? '',
    ]);
    return `${table(['What', 'Input', 'prewrite', 'Against', 'Ratio', 'Target'], ratios)}\n\n${table(['Input', 'What', 'Median ms', 'p90 ms', 'MB'], figures)}\n`;
  }

  #rank({ what }: Ratio): number {
    return this.ratios.findIndex((ratio) => ratio.what === what);
  }
}
