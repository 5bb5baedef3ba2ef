/** How a host finds `oldText` when the file does not hold it exactly. */
export type Tolerance = 'none' | 'quotes' | 'indentation';

export interface Replacement {
  readonly operation: 'replace';
  readonly path: string;
  readonly oldText: string;
  readonly newText: string;
  /** Which occurrences change. `only` fails when there are several. */
  readonly occurrences: 'only' | 'first' | 'all';
  readonly tolerance: Tolerance;
}

export interface CellEdit {
  readonly operation: 'cell';
  readonly path: string;
  readonly mode: string;
  readonly source: string;
  readonly cellId?: string;
  readonly cellType?: string;
}

/** One step of a tool call that writes. Paths are absolute. */
export type WriteStep =
  | Replacement
  | CellEdit
  | { readonly operation: 'write'; readonly path: string; readonly content: string }
  | { readonly operation: 'insert'; readonly path: string; readonly afterLine: number; readonly text: string }
  | { readonly operation: 'delete'; readonly path: string }
  | { readonly operation: 'patch'; readonly patch: string };

export interface Write {
  readonly kind: 'write';
  /** Every file that the call names. Empty when the input is too broken to tell. */
  readonly paths: readonly string[];
  readonly steps: readonly WriteStep[];
  /** Why the result cannot be known before the write. */
  readonly unpredictable?: string;
}
