import { excerpt } from '../../support/text.js';
import type { LayerDetails } from '../../verdict/details/boundary.js';
import { defineMessages } from '../../verdict/message.js';
import type { Authority } from '../context.js';

const CYCLE_HINT =
  'Move what both sides need into a module that imports neither. If only types are needed, write `import type`; if the value is needed only later, take it as a parameter or use `await import()`.';

const RETARGETED =
  ' The file is unchanged: the configuration or the files around it now lead the import there.';
const CIRCUMSTANCES = {
  retargeted: RETARGETED,
  'new-use': ' The file had the import, and the mutation adds a use of it.',
};
const COMMENT_LENGTH = 600;

const MOST_FILES_SHOWN = 40;

/** The whole cycle, unless it is so long that nobody would read it. */
function describeCycle(cycle: readonly string[]): string {
  const hidden = cycle.length - MOST_FILES_SHOWN;
  return (hidden > 1 ? cycle.toSpliced(MOST_FILES_SHOWN / 2, hidden, `(${hidden} more)`) : cycle).join(
    ' -> ',
  );
}

interface LayerFacts extends Omit<LayerDetails, 'gate' | 'rule'> {
  readonly mayImport: readonly string[];
  readonly isEdited: boolean;
}

export interface ForbiddenFacts {
  readonly specifier: string;
  /** Where the specifier does not show it. */
  readonly leadsTo?: string;
  readonly entry: string;
  readonly authority: Authority | 'mutation';
  readonly circumstance?: keyof typeof CIRCUMSTANCES;
}

interface CruiserFacts {
  readonly name: string;
  readonly comment?: string;
  readonly specifier: string;
  readonly resolved?: string;
  readonly types: readonly string[];
  readonly cycle?: readonly string[];
}

export const MESSAGES = defineMessages({
  cycle: ({ specifier, cycle }: { specifier: string; cycle: readonly string[] }) => ({
    error: `The import of '${specifier}' closes a load-time cycle: ${describeCycle(cycle)}.`,
    hint: CYCLE_HINT,
  }),
  layer: ({ fromLayer, toLayer, mayImport, specifier, resolved, isEdited }: LayerFacts) => {
    const allowed =
      mayImport.length > 0 ? `only ${mayImport.map((name) => `'${name}'`).join(', ')}` : 'no other layer';
    return {
      error: `Layer '${fromLayer}' may not import layer '${toLayer}': '${specifier}' leads ${resolved === undefined ? 'into it' : `to ${resolved}`}.${isEdited ? '' : RETARGETED}`,
      hint: `'${fromLayer}' may import ${allowed}. Declare what you need as a type or parameter in '${fromLayer}' and have the caller pass it in, or move the shared code out of '${toLayer}'.`,
    };
  },
  forbidden: ({ specifier, leadsTo, entry, authority, circumstance }: ForbiddenFacts) => ({
    error: `The import of '${specifier}'${leadsTo === undefined ? '' : `, which leads to ${leadsTo},`} is forbidden: the ${authority === 'mutation' ? "mutation's forbidden_imports" : authority} lists '${entry}'.${circumstance ? CIRCUMSTANCES[circumstance] : ''}`,
    hint: 'Do without it, and use what the code around it already uses for this job. Another spelling of the import is refused too.',
  }),
  cruiserDependency: ({ name, comment, specifier, resolved, types, cycle }: CruiserFacts) => {
    const destination =
      resolved === undefined ? 'cannot be resolved' : `leads to ${resolved} (${types.join(', ')})`;
    return {
      error: `The dependency-cruiser rule '${name}' is broken: '${specifier}' ${cycle ? `closes the cycle ${describeCycle(cycle)}` : destination}.`,
      hint: comment
        ? excerpt(comment, COMMENT_LENGTH)
        : 'Remove the import, or reach what you need through a module that this file may import.',
    };
  },
  cruiserOrphan: ({ name, comment, isOrphan }: { name: string; comment?: string; isOrphan?: boolean }) => ({
    error: `The dependency-cruiser rule '${name}' is broken: ${isOrphan ? 'the file imports nothing, and nothing imports it' : 'the file is no longer an orphan'}.`,
    hint: comment ? excerpt(comment, COMMENT_LENGTH) : 'Import the file where it is needed, or delete it.',
  }),
});
