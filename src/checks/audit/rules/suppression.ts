import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange } from '../diff.js';
import { findAdded, type Hit } from '../hits.js';
import { isFixture, isGenerated } from '../paths.js';
import { isUnreadSource, MAX_SOURCE_BYTES, sourceOf } from '../source/source.js';

/**
 * A comment addressed to a tool is told from prose by its shape, whatever the tool: a name joined to a word for
 * "don't check" (`biome-ignore`, `type: ignore`, `c8 ignore next`), or one word that starts with "no" (`NOLINT`).
 */
const DIRECTIVE =
  /(?:\/\/+|\/\*+|#|--|^\s*\*)[ \t]*(?:@?(?!(?:TODO|NOTE|FIXME|Note)\b)[\w-]+(?:-|: ?)(?:[dD]isable|[iI]gnore|[sS]uppress|nocheck|expect-error|skip|off\b|no[ -]?(?:cover|branch)|allow\b)|[\w:-]+ (?:disable=|disable once|ignore (?:next|start|file|if|else)\b|off\s*(?:\*\/)?$)|no(?:qa|lint|sec|sonar|pmd|inspection|semgrep|cov)|NO(?:QA|LINT|SONAR|PMD)|:nocov:|ignore(?:_for_file)?:|\w+_EXCL_|@(?:noflow|codeCoverageIgnore)|\$Flow(?:FixMe|Ignore)|pyre-fixme|(?:pyright|mypy|ruff|flake8|eslint):? (?:noqa|.*(?:=\s*false|\boff\b)))/gm;

/** The same, where a language has syntax for it. */
const ATTRIBUTE =
  /#!?\[(?:cfg_attr\([^\]]{0,100})?(?:allow|expect)\(|@(?:file:)?Suppress\w*\(|\b(?:\w*SuppressMessage|ExcludeFromCodeCoverage)\b|#\s*pragma\s+(?:warning\s*\(?\s*(?:disable|suppress)|\w+ diagnostic ignored)|#nullable disable/g;

export function suppressions(changes: FileChange[]): Finding[] {
  return findAdded('suppression', changes, (file) => {
    if (isGenerated(file.path) || isFixture(file.path) || file.sizeBytes > MAX_SOURCE_BYTES) return [];
    const source = sourceOf(file);
    if (source)
      return [
        ...source.comments.flatMap(({ text, offset }) => hitsOf(DIRECTIVE, text, offset)),
        ...hitsOf(ATTRIBUTE, source.code, 0),
      ];
    const isCode = isUnreadSource(file.path) || /\.((ba)?sh|s?css|ya?ml|sql|tf)$|Dockerfile$/.test(file.path);
    return isCode ? [...hitsOf(DIRECTIVE, file.text, 0), ...hitsOf(ATTRIBUTE, file.text, 0)] : [];
  });
}

function hitsOf(pattern: RegExp, text: string, offset: number): Hit[] {
  return [...text.matchAll(pattern)].map(({ 0: directive, index }) => ({
    offset: offset + index + directive.length - 1,
    message: `a check is turned off here: \`${directive.replace(/^[\s/*-]+|^# ?(?![![pn])|^# /, '').trim()}\``,
    isCertain: false,
  }));
}
