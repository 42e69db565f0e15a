interface Node {
  id: string;
  after: readonly string[];
}

/** Ids that wait for one another, each after the next and the last after the first. Each appears once. */
export function findCycle(items: readonly Node[]): string[] | undefined {
  const afterById = new Map(items.map((item) => [item.id, item.after]));
  const cleared = new Set<string>();
  for (const item of items) {
    const path = [{ id: item.id, visited: 0 }];
    const onPath = new Set([item.id]);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = afterById.get(step.id)?.[step.visited++];
      if (next === undefined) {
        cleared.add(step.id);
        onPath.delete(step.id);
        path.pop();
      } else if (onPath.has(next)) {
        const ids = path.map(({ id }) => id);
        return ids.slice(ids.indexOf(next));
      } else if (!cleared.has(next)) {
        onPath.add(next);
        path.push({ id: next, visited: 0 });
      }
    }
  }
  return undefined;
}

/** The longest chain of dependants that starts at each item, itself counted. Unknown ids are ignored. */
export function chainLengths(items: readonly Node[]): Map<string, number> {
  const links = new Map(items.map(({ id, after }) => [id, { after, length: 1, unmeasuredDependants: 0 }]));
  for (const link of links.values()) {
    for (const id of link.after) {
      const prerequisite = links.get(id);
      if (prerequisite) prerequisite.unmeasuredDependants++;
    }
  }
  const measured = [...links.values()].filter((link) => link.unmeasuredDependants === 0);
  for (let link = measured.pop(); link; link = measured.pop()) {
    for (const id of link.after) {
      const prerequisite = links.get(id);
      if (!prerequisite) continue;
      prerequisite.length = Math.max(prerequisite.length, link.length + 1);
      if (--prerequisite.unmeasuredDependants === 0) measured.push(prerequisite);
    }
  }
  return new Map([...links].map(([id, link]) => [id, link.length]));
}
