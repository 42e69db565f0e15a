import type { FileChange, FileVersion } from '../diff.js';
import { isTestPath } from '../paths.js';
import { sourceOf } from './source.js';

/** Keywords and the vocabulary of test frameworks, which say nothing about what is tested. */
const COMMON =
  /^(?:const|let|var|function|func|def|async|await|return|new|for|if|else|in|of|try|catch|throw|with|as|not|mut|self|this|true|false|null|nil|none|undefined|err|error|it|test\w*|expect|assert\w*|to(?:be|equal|strict|throw|match|have|contain)\w*|(?:deep|strict|not)*equals?|same|ok|plan|end|pass|done|errorf|fatalf?|pytest|require|import|export|exports|module|from|void|public|static)$/i;

export function wordsIn(code: string): Set<string> {
  return new Set([...new Set(code.match(/[A-Za-z_$][\w$]+/g))].filter((word) => !COMMON.test(word)));
}

/** The share of `words` that `others` holds too. */
export function resemblance(words: Set<string>, others: Set<string>): number {
  return [...words].filter((word) => others.has(word)).length / Math.max(words.size, 1);
}

/** Rust keeps its tests at the end of the file that they test. */
export function withoutInlineTests(code: string): string {
  return code.split(/#\[(?:cfg\(test\)\]\s*mod \w+ \{|test\])/, 1)[0] ?? '';
}

/** Names that a file outside the tests used before, and no longer does. */
export function droppedWords(changes: FileChange[]): Set<string> {
  const wordsOf = (file: FileVersion | undefined): Set<string> => {
    return wordsIn(withoutInlineTests((file && sourceOf(file)?.code) ?? ''));
  };
  return new Set(
    changes
      .filter(({ path, before }) => before && !isTestPath(path))
      .flatMap(({ before, after }) => {
        const kept = wordsOf(after);
        return [...wordsOf(before)].filter((word) => !kept.has(word));
      }),
  );
}
