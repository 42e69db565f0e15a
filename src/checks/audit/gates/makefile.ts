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
  // With these flags make goes on after an error, or only prints its recipes.
  const ignoresErrors =
    /^\.IGNORE:\s*$|^MAKEFLAGS\s*[:+]?=.*(?<![\w-])(-[a-z]*[in][a-z]*|--ignore-errors|--dry-run)(\s|$)/m.test(
      makefile,
    ) || /\b(true|echo)$/.test(variables.get('SHELL') ?? '');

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
        // These are make's own messages, which the shell would take for a substitution.
        script: script.replace(/^\$\((?:info|warning) .*\)$/, '').replaceAll('$$', '$'),
        line,
        isIgnored: ignoresErrors || prefix.includes('-'),
      });
    }
  }
  return targets;
}

/** What can affect any target: variables, directives, special targets and pattern rules. */
export function sharedLinesOf(makefile: string): string {
  let isInPlainRule = false;
  const shared = logicalLines(makefile).filter(({ text }) => {
    if (/^\s*(#|$)/.test(text)) return false;
    if (/^\s/.test(text)) return !isInPlainRule;
    isInPlainRule =
      RULE.test(text) && !ASSIGNMENT.test(text) && !/^\.(?!PHONY)|%|:.*=/.test(text.replace(/#.*/, ''));
    return !isInPlainRule;
  });
  return shared.map(({ text }) => text).join('\n');
}

/** A justfile's recipes differ from make's in their indentation, parameters and variables. */
export function justfileAsMakefile(justfile: string): string {
  return justfile
    .replace(/^ +/gm, '\t')
    .replace(/^@?([\w-]+)(?: [^:\n]*)?:(?!=)/gm, '$1:')
    .replace(/^(\w+\s*:=\s*)["'](.*)["']$/gm, '$1$2')
    .replace(/\{\{ *(\w+) *\}\}/g, '$($1)');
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
