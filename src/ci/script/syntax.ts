import { forEachChild, type If, type Statement, type SyntaxNode } from 'unbash';

/** The branch that runs, where filling in the matrix has left only constants to compare. */
export function knownBranch(node: If): readonly Statement[] | undefined {
  for (const { clause, then } of [node, ...node.elif]) {
    const words = descendants(clause).flatMap((each) => (each.type === 'Word' ? each.value : []));
    const operator = descendants(clause).find((each) => each.type === 'TestBinary')?.operator;
    const [left, sign, right, ...rest] = operator
      ? [words[0], operator, ...words.slice(1)]
      : words[0] === '['
        ? words.slice(1, -1)
        : [];
    if (!/^(==?|!=)$/.test(sign ?? '') || rest.length > 0 || /[$`*«]/.test(`${left}${right}`))
      return undefined;
    if ((left === right) === (sign !== '!=')) return then.commands;
  }
  return node.else?.commands ?? [];
}

/** A node's text, with each variable whose value is one plain word replaced by that word. */
export function withPlainValues(node: SyntaxNode, source: string, env: Record<string, string>): string {
  const expansions = descendants(node).filter(
    (each) => each.type === 'SimpleExpansion' || each.type === 'ParameterExpansion',
  );
  // An escaped backtick's script has positions of its own.
  if (source.includes('\\`')) return source.slice(node.pos, node.end);
  let text = source.slice(node.pos, node.end);
  for (const { pos, end, text: reference } of expansions.sort((a, b) => b.pos - a.pos)) {
    const value = env[/^\$\{?(\w+)\}?$/.exec(reference)?.[1] ?? ''];
    if (isPlain(value))
      text = `${text.slice(0, pos - node.pos)}${value.replace(/['"]/g, '')}${text.slice(end - node.pos)}`;
  }
  return text;
}

export function isPlain(value: unknown): value is string {
  return typeof value === 'string' && /^(['"]?)[\w@%+=:,./-]+\1$/.test(value);
}

export function readsOf(node: SyntaxNode): string[] {
  return descendants(node)
    .flatMap((each) =>
      each.type === 'SimpleExpansion'
        ? each.text.slice(1)
        : each.type === 'ParameterExpansion'
          ? each.parameter
          : [],
    )
    .filter((name) => /^\w+$/.test(name));
}

export function descendants(node: SyntaxNode): SyntaxNode[] {
  const found = [node];
  for (const each of found) forEachChild(each, (child) => void found.push(child));
  return found;
}
