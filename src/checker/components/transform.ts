import type { Span } from '../../syntax/components/blocks.js';

/** An error of the compiler, in the text that it was given. */
export interface RawError extends Span {
  readonly code: number;
  readonly message: string;
}

/** A place that the component's own parser refuses. */
export interface TemplateFault extends Span {
  readonly message: string;
}

/** A file as its framework's own checker hands it to the compiler. */
export interface Compiled {
  readonly text: string;
  readonly extension: string;
  readonly faults: readonly TemplateFault[];
  /** Where an error is in the written file. Undefined for one that the framework's checker does not report. */
  locate(error: RawError): Span | undefined;
}

/** The official transform of one framework, set up for one tsconfig. */
export interface Transform {
  /** Differs whenever `compile` would. */
  readonly key: string;
  /** The declaration files that compiled code needs, by path. Compiling may add to them. */
  readonly support: ReadonlyMap<string, string>;
  compile(path: string, text: string): Compiled;
}
