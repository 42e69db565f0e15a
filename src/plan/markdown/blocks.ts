import { Lexer, type Token, Tokenizer, type Tokens } from 'marked';
import type { LineRange } from '../text-edits.js';

/** The top-level blocks of a Markdown text. What only looks like one, in a fence or comment, is left out. */
export interface TopLevelBlocks {
  /** List entries, with no blank lines at the end. */
  bullets: LineRange[];
  /** The numbers of the lines that are headings or prose. */
  textLines: number[];
  tables: LineRange[];
}

export function topLevelBlocks(lines: string[]): TopLevelBlocks {
  const text = lines.map(expandIndent).join('\n');
  const finder = new BlockFinder();
  new ShallowLexer({ gfm: true, tokenizer: finder }).blockTokens(text, []);

  const bullets: LineRange[] = [];
  const textLines: number[] = [];
  const tables: LineRange[] = [];
  const isNested = (start: number): boolean => start < (bullets.at(-1)?.end ?? 0);
  let line = 0;
  let counted = 0;
  for (const { charactersLeft, list } of finder.found) {
    const offset = text.length - charactersLeft;
    line += countLineEnds(text.slice(counted, offset));
    counted = offset;
    if (!list && !isNested(line) && line >= (tables.at(-1)?.end ?? 0)) {
      const end = tableEnd(lines, line);
      if (end === undefined) textLines.push(line);
      else tables.push({ start: line, end });
    }
    let start = line;
    for (const { raw } of list?.items ?? []) {
      if (!isNested(start))
        bullets.push({ start, end: endOf(lines, start, start + countLineEnds(raw.trimEnd()) + 1) });
      start += countLineEnds(raw);
    }
  }
  return { bullets, textLines, tables };
}

/** The lines without the indentation that they share. Unindented ones continue a paragraph, and don't count. */
export function dedent(lines: string[]): string[] {
  const shared = lines.reduce(
    (least, line) => (line.trim() === '' ? least : Math.min(least, indentOf(line) || least)),
    Number.POSITIVE_INFINITY,
  );
  return lines.map((line) => {
    // Tabs past the shared indentation may belong to code, such as a Makefile's.
    const hasSpaces = line.search(/[^ ]|$/) >= shared;
    return hasSpaces ? line.slice(shared) : expandIndent(line).slice(Math.min(shared, indentOf(line)));
  });
}

export function indentOf(line: string): number {
  return expandIndent(line).search(/[^ ]|$/);
}

function expandIndent(line: string): string {
  return line.replace(/^[ \t]+/, (indent) => indent.replace(/ {0,3}\t/g, '    '));
}

/** Users indent by two under "1." and "10." too, which is less than Markdown asks for. */
function endOf(lines: string[], start: number, markdownEnd: number): number {
  const nestedIndent = indentOf(lines[start] ?? '') + 2;
  let end = markdownEnd;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (line.trim() === '') continue;
    if (indentOf(line) < nestedIndent) break;
    end = at + 1;
  }
  return end;
}

/** Where the table that starts at this line ends, if one does. */
function tableEnd(lines: string[], start: number): number | undefined {
  const rule = lines[start + 1] ?? '';
  if (!rule.includes('|') || !rule.includes('-') || /[^\s|:-]/.test(rule) || !lines[start]?.includes('|'))
    return undefined;
  let end = start + 2;
  while (lines[end]?.includes('|') && !/^\s*(?:[-*+]|#+)\s/.test(lines[end] ?? '')) end++;
  return end;
}

function countLineEnds(text: string): number {
  return text.split('\n').length - 1;
}

/**
 * Records where blocks start. marked's tokens have no positions, so they come from the length of the remaining
 * text.
 */
class BlockFinder extends Tokenizer {
  readonly found: { charactersLeft: number; list?: Tokens.List }[] = [];

  override list(rest: string): Tokens.List | undefined {
    const list = super.list(rest);
    if (list) this.found.push({ charactersLeft: rest.length, list });
    return list;
  }

  override heading(rest: string): Tokens.Heading | undefined {
    const raw = this.rules.block.heading.exec(rest)?.[0];
    if (raw === undefined) return undefined;
    this.found.push({ charactersLeft: rest.length });
    return { type: 'heading', raw, depth: 1, text: '', tokens: [] };
  }

  /** Takes prose a line at a time: marked's patterns for it overflow the stack or rescan a long text. */
  override paragraph(rest: string): Tokens.Paragraph {
    const raw = rest.slice(0, rest.indexOf('\n') + 1 || rest.length);
    this.found.push({ charactersLeft: rest.length });
    return { type: 'paragraph', raw, text: '', tokens: this.lexer.inline('') };
  }

  /** A table comes as lines of prose, and `tableEnd` finds its extent. */
  override table(): undefined {
    return undefined;
  }

  override lheading(): undefined {
    return undefined;
  }

  /** Only a quote's extent matters here, and marked takes quadratic time over its inside. */
  override blockquote(rest: string): Tokens.Blockquote | undefined {
    const raw = this.rules.block.blockquote.exec(rest)?.[0];
    return raw === undefined ? undefined : { type: 'blockquote', raw, text: '', tokens: [] };
  }
}

/** Doesn't look inside lists, so deep nesting costs neither time nor stack. */
class ShallowLexer extends Lexer {
  private hasStarted = false;

  override blockTokens<List extends Token[]>(text: string, tokens: List): List {
    // A list clears this flag and counts on the nested call to set it again.
    this.state.top = true;
    if (this.hasStarted) return tokens;
    this.hasStarted = true;
    super.blockTokens(text, tokens);
    return tokens;
  }
}
