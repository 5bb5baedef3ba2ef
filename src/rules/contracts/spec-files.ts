import { directoryOf, isInstalledPath, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { plainText } from '../../support/text.js';
import { SpecFault } from './spec.js';

/** Reads the files of one spec, never from outside the project and its packages, and remembers which. */
export class SpecFiles {
  readonly tree: Tree;
  /** Undefined for a file that was looked for and is not there. */
  readonly texts = new Map<string, string | undefined>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  read(path: string): string | undefined {
    const isInside = isWithinReach(path) && isWithinReach(this.tree.realPath(path));
    const saved = isInside ? this.tree.read(path) : undefined;
    const text = saved === undefined ? undefined : plainText(saved);
    this.texts.set(path, text);
    return text;
  }

  require(path: string): string {
    const text = this.read(path);
    if (text === undefined) throw new SpecFault(path, 'there is no such file in the project');
    return text;
  }
}

function isWithinReach(path: string): boolean {
  return !/^(\.\.(\/|$)|\/)/.test(path) || isInstalledPath(path);
}

/** Where a relative reference in a file leads. Undefined for a URL or an absolute path. */
export function beside(file: string, reference: string): string | undefined {
  const slashed = reference.replaceAll('\\', '/');
  return /^([a-z][a-z\d+.-]*:|\/)/i.test(slashed) ? undefined : joinPath(directoryOf(file), slashed);
}
