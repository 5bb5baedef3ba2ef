import { excerpt } from '../../support/text.js';
import type { LayerDetails } from '../../verdict/details.js';
import { defineMessages } from '../../verdict/message.js';
import type { Authority } from '../context.js';

const OPEN_THE_CYCLE = 'move what both sides need into a module that imports neither';

const UNDECLARED = {
  removed: 'the change takes it out of the dependencies',
  unlinked: 'pnpm links a workspace member only where it is declared',
  member: 'it is found only because it is in the workspace',
  hoisted: 'it is installed only because another package needs it',
  unknown: 'it is not installed',
};

export type UndeclaredCause = keyof typeof UNDECLARED;

const SERVER_ONLY_HINTS = {
  react: "Do this work in a server component or a 'use server' function, and pass the result on.",
  sveltekit: 'Do this work in +page.server.ts, +server.ts or a remote function, and pass the result on.',
};

const METADATA_USES = {
  injected: 'the injector cannot tell what to pass, and the application fails to start',
  validated: 'the argument is neither validated nor converted',
};

export type MetadataUse = keyof typeof METADATA_USES;

const RETARGETED =
  ' The file is unchanged: the configuration or the files around it now lead the import there.';
const CIRCUMSTANCES = {
  retargeted: RETARGETED,
  'new-use': ' The file had the import, and the mutation adds a use of it.',
};
const COMMENT_LENGTH = 600;

const MOST_FILES_SHOWN = 40;

/** The whole chain, unless it is so long that nobody would read it. */
function describeChain(files: readonly string[]): string {
  const hidden = files.length - MOST_FILES_SHOWN;
  return (hidden > 1 ? files.toSpliced(MOST_FILES_SHOWN / 2, hidden, `(${hidden} more)`) : files).join(
    ' -> ',
  );
}

interface CycleFacts {
  readonly specifier: string;
  readonly cycle: readonly string[];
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
  /** The layer whose own list has the entry. */
  readonly layer?: string;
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
  cycle: ({ specifier, cycle, reader, code }: CycleFacts & { reader: string; code: string }) => ({
    error: `The import of '${specifier}' closes a load-time cycle: ${describeChain(cycle)}. ${reader} reads '${code}' while it loads, which may be before it exists.`,
    hint: `Read it only inside a function that is called later, or ${OPEN_THE_CYCLE}. For an injected class, use the framework's forward reference: \`import type\` would break the injection.`,
  }),
  deferredCycle: ({ specifier, cycle }: CycleFacts) => ({
    error: `The import of '${specifier}' closes a cycle: ${describeChain(cycle)}.`,
    hint: `It adds no read while the modules load, so it works today. To be rid of it, ${OPEN_THE_CYCLE}.`,
  }),
  missingFile: ({
    specifier,
    target,
    isEdited,
  }: {
    specifier: string;
    target: string;
    isEdited: boolean;
  }) => ({
    error: `The import of '${specifier}' leads to ${target}, which ${isEdited ? 'does not exist' : 'is no longer there'}.`,
    hint: 'Correct the path, create the file, or remove the import.',
  }),
  undeclared: ({ name, manifest, cause }: { name: string; manifest: string; cause: UndeclaredCause }) => ({
    error: `'${name}' is imported, and ${manifest} does not declare it: ${UNDECLARED[cause]}.`,
    hint:
      cause === 'unknown'
        ? 'Use a package that the project has. If this one is needed, check that it exists under this name before you add it.'
        : `Declare it in ${manifest}, or remove every import of it.`,
  }),
  devDependency: ({
    name,
    manifest,
    chain,
  }: {
    name: string;
    manifest: string;
    chain: readonly string[];
  }) => ({
    error: `Published code loads '${name}', which is not installed for those who use the package: ${describeChain(chain)}.`,
    hint: `List it under dependencies or peerDependencies in ${manifest}, or keep it out of published code.`,
  }),
  serverOnly: (facts: {
    specifier: string;
    chain: readonly string[];
    framework: keyof typeof SERVER_ONLY_HINTS;
  }) => ({
    error: `The import of '${facts.specifier}' brings server-only code to the client: ${describeChain(facts.chain)}.`,
    hint: `${SERVER_ONLY_HINTS[facts.framework]} If the client needs only a type or a harmless part, use \`import type\` or give that part its own file.`,
  }),
  injectedType: ({ name, specifier, use }: { name: string; specifier: string; use: MetadataUse }) => ({
    error: `The class '${name}' is imported only as a type, so decorator metadata loses it: ${METADATA_USES[use]}.`,
    hint: `Import it from '${specifier}' without \`type\`. If that closes a cycle, use a forward reference, such as \`@Inject(forwardRef(() => ${name}))\`.`,
  }),
  layer: ({ fromLayer, toLayer, mayImport, specifier, resolved, isEdited }: LayerFacts) => {
    const allowed =
      mayImport.length > 0 ? `only ${mayImport.map((name) => `'${name}'`).join(', ')}` : 'no other layer';
    return {
      error: `Layer '${fromLayer}' may not import layer '${toLayer}': '${specifier}' leads ${resolved === undefined ? 'into it' : `to ${resolved}`}.${isEdited ? '' : RETARGETED}`,
      hint: `'${fromLayer}' may import ${allowed}. Declare what you need as a type or parameter in '${fromLayer}' and have the caller pass it in, or move the shared code out of '${toLayer}'.`,
    };
  },
  forbidden: ({ specifier, leadsTo, entry, authority, layer, circumstance }: ForbiddenFacts) => ({
    error: `The import of '${specifier}'${leadsTo === undefined ? '' : `, which leads to ${leadsTo},`} is forbidden: the ${authority === 'mutation' ? "mutation's forbidden_imports" : authority} lists '${entry}'${layer === undefined ? '' : ` for the layer '${layer}'`}.${circumstance ? CIRCUMSTANCES[circumstance] : ''}`,
    hint: 'Do without it, and use what the code around it already uses for this job. Another spelling of the import is refused too.',
  }),
  cruiserDependency: ({ name, comment, specifier, resolved, types, cycle }: CruiserFacts) => {
    const destination =
      resolved === undefined ? 'cannot be resolved' : `leads to ${resolved} (${types.join(', ')})`;
    return {
      error: `The dependency-cruiser rule '${name}' is broken: '${specifier}' ${cycle ? `closes the cycle ${describeChain(cycle)}` : destination}.`,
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
