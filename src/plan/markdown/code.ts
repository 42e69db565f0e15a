const FENCE = /^(\s*)(`{3,}(?!`)(?!.*`)|~{3,})\s*(\S?)/;

/** Blanks front matter, and fences nested in a fence of the same length, which Markdown would take to close it. */
export function blankFrontMatterAndInnerFences(lines: string[]): string[] {
  const tidy = [...lines].fill('', 0, frontMatterLength(lines));
  let open: { fence: string; depth: number; inner: number[] } | undefined;
  for (const [at, line] of tidy.entries()) {
    const [, indent, fence, info] = FENCE.exec(line) ?? [];
    if (indent !== '' || !fence) continue;
    if (!open) open = { fence, depth: 0, inner: [] };
    else if (fence === open.fence && (info || open.depth > 0)) {
      open.depth += info ? 1 : -1;
      open.inner.push(at);
    } else if (!info && fence.startsWith(open.fence)) {
      for (const inner of open.inner) tidy[inner] = '';
      open = undefined;
    }
  }
  return tidy;
}

export function frontMatterLength(lines: string[]): number {
  if (lines[0]?.trimEnd() !== '---' || !/^[\w-]+:/.test(lines[1] ?? '')) return 0;
  return lines.findIndex((line, at) => at > 0 && line.trimEnd() === '---') + 1;
}

/** An item's lines, with those in fences and comments blanked. */
export function withoutCode(lines: string[]): string[] {
  let fence: string | undefined;
  let isInComment = false;
  return lines.map((line) => {
    if (isInComment || (!fence && line.trimStart().startsWith('<!--'))) {
      isInComment = !line.includes('-->');
      return '';
    }
    const [, , found, info] = FENCE.exec(line) ?? [];
    if (!fence) fence = found;
    else if (found?.startsWith(fence) && !info) fence = undefined;
    return fence || found ? '' : line;
  });
}
