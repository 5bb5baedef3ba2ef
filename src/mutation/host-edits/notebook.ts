import { objectIn } from '../../support/record.js';
import { plainText } from '../../support/text.js';
import { MESSAGES } from '../messages.js';
import { Refusal } from '../refusal.js';
import type { CellEdit } from './steps.js';

/** A Jupyter notebook with one cell replaced, inserted or deleted. Throws a `Refusal`. */
export function editNotebook(saved: string, { mode, source, cellId, cellType }: CellEdit): string {
  const notebook = objectIn(plainText(saved));
  if (!Array.isArray(notebook.cells)) throw new Refusal('edit-mismatch', MESSAGES.notNotebook());
  const cells = notebook.cells.map(objectIn);
  const index = indexOf(
    cells.map((cell) => cell.id),
    cellId,
  );
  if (index < 0 && (cellId !== undefined || mode !== 'insert'))
    throw new Refusal('edit-mismatch', MESSAGES.noSuchCell({ cellId }));

  const old = mode === 'insert' ? undefined : cells[index];
  const type = cellType ?? old?.cell_type ?? 'code';
  const outputs = type === 'code' && { execution_count: null, outputs: [] };
  const cell = { metadata: {}, ...old, cell_type: type, source, ...outputs };
  if (mode === 'insert') cells.splice(index + 1, 0, cell);
  else if (mode === 'delete') cells.splice(index, 1);
  else cells[index] = cell;
  return JSON.stringify({ ...notebook, cells }, null, 1);
}

/** A cell without an id of its own goes by `cell-N`. */
function indexOf(ids: readonly unknown[], wanted: string | undefined): number {
  if (wanted === undefined) return -1;
  if (ids.includes(wanted)) return ids.indexOf(wanted);
  const position = Number(/^cell-(\d+)$/.exec(wanted)?.[1]);
  return position < ids.length ? position : -1;
}
