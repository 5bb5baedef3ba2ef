import type { Governance } from '../../gate/governance.js';
import type { Tree } from '../../tree/tree.js';

/** What the next verdict would go by. */
export interface Standing extends Governance {
  readonly base: Tree;
  readonly current: Tree;
  readonly agent: string | undefined;
}
