import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canCheckCode } from '../../../src/checks/audit/gates/programs.js';
import { commandsOf } from '../../../src/checks/audit/gates/shell.js';

/** Each command that can check code, in brackets if its failure is ignored. */
const checksIn = (script: string) =>
  commandsOf(script)
    .filter(({ words }) => canCheckCode(words))
    .map(({ words, isIgnored }) => (isIgnored ? `[${words.join(' ')}]` : words.join(' ')));

test.each([
  ['cat <<EOF\njest\nexit 0\nEOF\ntsc', ['tsc']],
  ["cat <<'EOF'\nit's $(jest)\nEOF\ntsc", ['tsc']],
  ['cat <<EOF\n$(jest)\nEOF', ['[jest]']],
  [': <<EOF\njest\nEOF', []],
  ['bash -e <<EOF\njest\ntsc\nEOF', ['jest', 'tsc']],
  ['sh <<EOF\njest\ntsc\nEOF', ['[jest]', 'tsc']],
  ['out=$(jest)', ['jest']],
  ['out="$(jest)"', ['jest']],
  ['out=`jest`', ['jest']],
  ['out=`jest \\`find\\``', ['[find]', 'jest `find`']],
  ['echo "$(jest)"', ['[jest]']],
  ['export out=$(jest)', ['[jest]']],
  ['eslint $(git ls-files) --quiet', ['[git ls-files]', 'eslint $(git ls-files) --quiet']],
  ['diff <(jest) expected', ['[jest]', 'diff <(jest) expected']],
  ['echo $((1 << 2)); jest', ['jest']],
  ['jest >out 2>&1 <in', ['jest']],
  ['jest &>out', ['jest']],
  ['A="b c" env D=e npx j\\est "a b" \\\n c#d # e', ['jest a b c#d']],
  ['(jest && tsc) || true', ['[jest]', '[tsc]']],
  ['{ jest && tsc; } | tee log', ['[jest]', '[tsc]']],
  ['(jest; true)', ['[jest]']],
  ['jest | sort | tee log', ['[jest]', '[sort]']],
  ['set -o pipefail; jest | tee log', ['jest']],
  ['set -o pipefail; set +o pipefail; jest | tee log', ['[jest]']],
  ['jest || { echo a; echo b; exit 1; }', ['jest']],
  ['jest || { echo a; }', ['[jest]']],
  ['jest || echo a && exit 1', ['jest']],
  ['jest || exit 1; tsc', ['jest', 'tsc']],
  ['jest; exit', ['jest']],
  ['jest; code=$?; echo done; exit $code', ['jest']],
  ['jest &', ['[jest]']],
  ['jest & wait $!', ['jest', 'wait $!']],
  ['(set -e); jest; tsc', ['[jest]', 'tsc']],
  ['(exit 0); jest', ['jest']],
  ['if ! jest; then exit 1; fi', ['jest']],
  ['if jest; then echo a; elif tsc; then echo b; fi', ['[jest]', '[tsc]']],
  ['if [ -n "$A" ]; then exit 0; fi; jest', ['jest']],
  ['case $1 in unit|all) jest ;; *) tsc ;; esac', ['jest', 'tsc']],
  ['for a in b c; do jest $a; done || true', ['[jest $a]']],
  ['[[ -f a && -f b ]] && jest', ['jest']],
  ['check() { jest; tsc; }\nset -e\ncheck', ['jest', 'tsc', 'check']],
  ['echo skipped && exit 0; set -e; jest', ['[jest]']],
  ['echo a && tsc && exit 0; jest', ['[tsc]', 'jest']],
  ['if true; then exit 0; fi; jest', ['[jest]']],
  ['if ! true; then exit 0; fi; jest', ['jest']],
  ['if false; then jest; else tsc; fi', ['[jest]', 'tsc']],
  ['exec true; jest', ['[jest]']],
  ['exec 2>&1; jest', ['jest']],
  ["trap 'exit 0' EXIT; jest", ['[jest]']],
  ['#!/bin/sh\ncheck() { jest; }', ['[jest]']],
  ['jest && tsc "unclosed', ['jest', 'tsc unclosed']],
])('%j', (script, expected) => {
  expect(checksIn(script)).toEqual(expected);
});

test('gives the line on which each command starts', () => {
  const script = '# a\njest \\\n  --ci\necho "b\nc"\nsh <<EOF\n\ntsc\nEOF\neslint';
  expect(commandsOf(script).map(({ words, lineOffset }) => [words[0], lineOffset])).toEqual([
    ['jest', 1],
    ['echo', 3],
    ['tsc', 7],
    ['eslint', 9],
  ]);
});

test('a broken or deeply nested script still gives the commands before the fault', () => {
  const unit = fc.constantFrom(
    ...'( ) $( ` " \' { } <<E E \\ | && || ; & if then fi sh a= $(( [[ \n'.split(' '),
    ' ',
  );
  const examples = ['(', '$(', '{ ', 'sh <<E\n', 'if a; then '].map((text): [string] => [
    text.repeat(20_000),
  ]);
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (rest) => {
      expect(commandsOf(`jest\n${rest}`)[0].words).toEqual(['jest']);
    }),
    { seed: 7, numRuns: 1000, examples },
  );
});
