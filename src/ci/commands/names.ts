import type { Check } from './effect.js';

const PUBLISHING =
  /^(publish\w*|deploy\w*|upload\w*|push|release|ship|promote|commit|codecov|coveralls|notify)$/;
const WORDS: [Check, RegExp][] = [
  [
    'test',
    /^(tests?|testing|specs?|unit|unittests?|e2e|integration|cover|coverage|cov|smoke|ci|\w+tests?|py\d+)$/,
  ],
  [
    'lint',
    /^(\w*lint\w*|checks?|checking|typecheck\w*|types?|typing|tsc|mypy|verify|validate|vet|clippy|style|analy[sz]e|analysis)$/,
  ],
  ['build', /^((pre)?(build|compile)|bundle|assemble|generate|gen|codegen|configure|prepare|dist)$/],
];

/** What the name of a script, a target or a step says that it does. */
export function effectOfName(name: string): Check | 'publish' | 'rewrite' | undefined {
  const words = wordsOf(name);
  const check = WORDS.find(([, pattern]) =>
    words.some((word) => word !== 'latest' && pattern.test(word)),
  )?.[0];
  // `build:release` is a build, but `build-and-release` is not only one.
  const isMode = (word: string): boolean =>
    word === 'release' && check !== undefined && !words.includes('and');
  const text = words.join(' ').replace(/\bpre (commit|push)\b/g, '');
  if (text.split(' ').some((word) => PUBLISHING.test(word) && !isMode(word))) return 'publish';
  if (isForSettingUp(name)) return undefined;
  return check ?? (words.some((word) => /^(fmt|format|tidy)$/.test(word)) ? 'rewrite' : undefined);
}

/** `test:setup` and `start-test-server` are no tests. */
export function isForSettingUp(name: string): boolean {
  const text = wordsOf(name).join(' ');
  if (/^(lint|check) /.test(text)) return false;
  return (
    /\b(set ?up|install|bootstrap|deps|dependencies|download|fetch|seed|migrate|start|serve|watch|wait|clean|cleanup)\b/.test(
      text,
    ) && !/\band\b/.test(text)
  );
}

/** A job such as `test-and-deploy` is read step by step instead. */
export function isPublishingJob(name: string): boolean {
  if (name === 'pages') return true;
  const isCheck = WORDS.some(([, pattern]) => wordsOf(name).some((word) => pattern.test(word)));
  return !isCheck && effectOfName(name) === 'publish';
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}
