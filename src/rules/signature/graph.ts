import type { ts } from '../../syntax/ts.js';
import { remember } from '../../support/memo.js';
import { compareDeclarations } from '../../api/compare/declarations.js';
import type { Aspect, Notes, Use } from '../../api/compare/note.js';
import type { Comparison } from '../../api/compare/position.js';
import { perPair } from '../../api/surface/side.js';

/** One aspect of one declaration, or one public name. */
export interface Vertex<Root> {
  readonly notes: Notes;
  readonly usedBy: { readonly vertex: Vertex<Root>; readonly use: Use }[];
  readonly root?: Root;
  /** What was compared here; undefined at a root. */
  readonly subject?: Pick<Use, 'symbols' | 'aspect'>;
}

/** The uses that lead from a public name to a declaration. */
export interface Trail<Root> {
  readonly root: Root;
  readonly uses: readonly Use[];
}

/** Compares every declaration that the roots lead to, each once. */
export function compareFrom<Root>(
  comparison: Comparison,
  roots: readonly { root: Root; notes: Notes }[],
): Vertex<Root>[] {
  const vertices: Vertex<Root>[] = roots.map(({ root, notes }) => ({ root, notes, usedBy: [] }));
  const known = perPair<ts.Symbol, Map<Aspect, Vertex<Root>>>();
  for (const vertex of vertices) {
    for (const use of vertex.notes.filter((note) => note.is === 'use')) {
      const { symbols, aspect } = use;
      const byAspect = known(symbols, () => new Map());
      const used = remember<Aspect, Vertex<Root>>(byAspect, aspect, () => {
        const added = {
          notes: compareDeclarations(comparison, symbols, aspect),
          usedBy: [],
          subject: { symbols, aspect },
        };
        vertices.push(added);
        return added;
      });
      const last = used.usedBy.at(-1);
      if (
        last?.vertex !== vertex ||
        last.use.audience !== use.audience ||
        last.use.isGuessed !== use.isGuessed ||
        last.use.builds !== use.builds
      )
        used.usedBy.push({ vertex, use });
    }
  }
  return vertices;
}

/** The shortest trail from each root that leads to one of the vertices. */
export function trailsTo<Root>(
  targets: readonly Vertex<Root>[],
  follows: (use: Use, user: Vertex<Root>) => boolean = () => true,
): Trail<Root>[] {
  const onward = new Map<Vertex<Root>, { vertex: Vertex<Root>; use: Use } | undefined>(
    targets.map((vertex) => [vertex, undefined]),
  );
  const trails: Trail<Root>[] = [];
  for (const vertex of onward.keys()) {
    for (const { vertex: user, use } of vertex.usedBy) {
      if (!onward.has(user) && follows(use, user)) onward.set(user, { vertex, use });
    }
    if (vertex.root === undefined) continue;
    const uses: Use[] = [];
    for (let step = onward.get(vertex); step; step = onward.get(step.vertex)) uses.push(step.use);
    trails.push({ root: vertex.root, uses });
  }
  return trails;
}
