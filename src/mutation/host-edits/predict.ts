import type { Edits } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import type { Violation } from '../../verdict/violation.js';
import { Draft, type Locate } from '../draft.js';
import { MESSAGES } from '../messages.js';
import { type CodexSection, parseCodexPatch } from '../patches/codex-parse.js';
import { applyCodexChunks } from '../patches/codex.js';
import { Refusal } from '../refusal.js';
import { editNotebook } from './notebook.js';
import { replaceAsHost } from './replace.js';
import type { Write, WriteStep } from './steps.js';

type Prediction = { readonly edits: Edits } | { readonly violation: Violation };

/** The texts that a host's write would leave in a project. Files that `locate` does not place are another's. */
export function predict(current: Tree, write: Write, locate: Locate): Prediction {
  const draft = new Draft(current, locate, () => {});
  draft.focus = write.paths.map(locate).find((path) => path !== undefined) ?? '.';
  try {
    if (write.unpredictable !== undefined) {
      throw new Refusal(
        'malformed-mutation',
        MESSAGES.unpredictableWrite({ unpredictable: write.unpredictable }),
      );
    }
    for (const step of write.steps) {
      if (step.operation === 'patch')
        for (const section of parseCodexPatch(step.patch)) applySection(draft, section, locate);
      else if (locate(step.path) !== undefined) applyStep(draft, draft.locate(step.path), step);
    }
    return { edits: draft.edits };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { violation: draft.violationOf(error, write) };
  }
}

function applyStep(draft: Draft, path: string, step: Exclude<WriteStep, { operation: 'patch' }>): void {
  switch (step.operation) {
    case 'write':
      return draft.write(path, step.content);
    case 'delete':
      return draft.remove(path);
    case 'cell':
      return draft.write(path, editNotebook(draft.read(path), step));
    case 'insert':
      return draft.write(
        path,
        draft.read(path).split('\n').toSpliced(step.afterLine, 0, step.text).join('\n'),
      );
    case 'replace': {
      const creates = step.oldText === '' && !draft.has(path);
      return draft.write(path, creates ? step.newText : replaceAsHost(draft.read(path), step));
    }
  }
}

function applySection(draft: Draft, section: CodexSection, locate: Locate): void {
  const destination = (section.action === 'Update' && section.moveTo) || section.path;
  const arrives = locate(destination) !== undefined;
  if (locate(section.path) === undefined) {
    if (!arrives) return;
    throw new Refusal('invalid-patch', MESSAGES.movedInFromOutside({ path: section.path }), {
      path: locate(destination),
    });
  }
  const path = draft.locate(section.path);
  if (section.action === 'Add') return draft.write(path, section.content);
  const text = section.action === 'Update' ? applyCodexChunks(draft.read(path), section.chunks) : undefined;
  draft.remove(path);
  if (text !== undefined && arrives) draft.write(draft.locate(destination), text);
}
