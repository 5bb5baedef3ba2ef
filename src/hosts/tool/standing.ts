import type { Governance } from '../../engine/governance.js';
import type { Tree } from '../../files/tree.js';

/** What the next verdict would go by. */
export interface Standing extends Governance {
  readonly base: Tree;
  readonly current: Tree;
  readonly agent: string | undefined;
}
