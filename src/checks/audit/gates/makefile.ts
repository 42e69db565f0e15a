export interface MakeTarget {
  prerequisites: string[];
  /** make runs each line of a recipe in a shell of its own. */
  recipe: { script: string; line: number; isIgnored: boolean }[];
}

const ASSIGNMENT = /^(?:export )?([\w.]+)\s*[:?]*=\s*(.*)$/;
const RULE = /^([^\s:=#][^:=#]*)::?([^;#]*)(?:;(.*))?/;

/** The explicit targets in order, with plain variables filled in. */
export function targetsOf(makefile: string): Map<string, MakeTarget> {
  const lines = logicalLines(makefile);
  const variables = new Map([['MAKE', 'make']]);
  for (const { text } of lines) {
    const [, name, value = ''] = ASSIGNMENT.exec(text) ?? [];
    if (name) variables.set(name, expandVariables(value, variables));
  }
  const ignoresErrors = /^\.IGNORE:\s*$/m.test(makefile);

  const targets = new Map<string, MakeTarget>();
  const started = new Set<MakeTarget>();
  let current: MakeTarget[] = [];
  for (const { text, line } of lines) {
    const [, names, prerequisites = '', inline] =
      (!ASSIGNMENT.test(text) && RULE.exec(expandVariables(text, variables))) || [];
    if (names) {
      current = wordsOf(names).map((name) => {
        // Of two recipes for one target, make runs the later.
        const earlier = targets.get(name);
        const target = {
          prerequisites: [...(earlier?.prerequisites ?? []), ...wordsOf(prerequisites)],
          recipe: earlier?.recipe ?? [],
        };
        targets.set(name, target);
        return target;
      });
    }
    const source = text.startsWith('\t') ? text : inline;
    if (source === undefined) continue;
    const [, prefix = '', script = ''] = /^([\s@+-]*)(.*)/.exec(expandVariables(source, variables)) ?? [];
    for (const target of current) {
      if (!started.has(target)) target.recipe = [];
      started.add(target);
      target.recipe.push({
        script: script.replaceAll('$$', '$'),
        line,
        isIgnored: ignoresErrors || prefix.includes('-'),
      });
    }
  }
  return targets;
}

function logicalLines(makefile: string): { text: string; line: number }[] {
  let next = 1;
  return makefile.split(/(?<!\\)\n/).map((text) => {
    const line = next;
    next += text.split('\n').length;
    return { text: text.replaceAll('\\\n', ' '), line };
  });
}

function expandVariables(text: string, variables: Map<string, string>): string {
  return text.replace(/(?<!\$)\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? `$${name}`);
}

function wordsOf(text: string): string[] {
  return text.split(/[\s|]+/).filter(Boolean);
}
