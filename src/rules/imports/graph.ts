export type Successors = (node: string) => readonly string[];

/** A set of files that all reach each other. One file alone is a cycle group only if it imports itself. */
export type CycleGroup = ReadonlySet<string>;

interface Visit {
  readonly node: string;
  readonly successors: readonly string[];
  readonly order: number;
  next: number;
  lowest: number;
  isOpen: boolean;
}

/** The cycle group of each node that is in one and that the starts reach. Tarjan's algorithm, without recursion. */
export function cycleGroupsFrom(starts: Iterable<string>, successorsOf: Successors): Map<string, CycleGroup> {
  const groups = new Map<string, CycleGroup>();
  const visits = new Map<string, Visit>();
  const open: Visit[] = [];
  const trail: Visit[] = [];
  const enter = (node: string): void => {
    const order = visits.size;
    const visit = { node, successors: successorsOf(node), order, next: 0, lowest: order, isOpen: true };
    visits.set(node, visit);
    open.push(visit);
    trail.push(visit);
  };
  const leave = (visit: Visit): void => {
    trail.pop();
    const caller = trail.at(-1);
    if (caller) caller.lowest = Math.min(caller.lowest, visit.lowest);
    if (visit.lowest < visit.order) return;
    const members = open.splice(open.lastIndexOf(visit));
    for (const member of members) member.isOpen = false;
    if (members.length === 1 && !visit.successors.includes(visit.node)) return;
    const group = new Set(members.map(({ node }) => node));
    for (const node of group) groups.set(node, group);
  };
  for (const start of starts) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const successor = visit.successors[visit.next++];
      const seen = successor === undefined ? undefined : visits.get(successor);
      if (successor === undefined) leave(visit);
      else if (!seen) enter(successor);
      else if (seen.isOpen) visit.lowest = Math.min(visit.lowest, seen.order);
    }
  }
  return groups;
}

/** A shortest path, with both of its ends. */
export function shortestPath(from: string, to: string, successorsOf: Successors): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>([[from, undefined]]);
  for (const [node] of cameFrom) {
    if (cameFrom.has(to)) break;
    for (const successor of successorsOf(node)) if (!cameFrom.has(successor)) cameFrom.set(successor, node);
  }
  if (!cameFrom.has(to)) return undefined;
  const path = [to];
  for (let node = cameFrom.get(to); node !== undefined; node = cameFrom.get(node)) path.push(node);
  return path.reverse();
}
