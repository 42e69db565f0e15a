/** A node:test file. Each test's body is an expression that must be true, which may use `fs` and `marks`. */
export const testFile = (tests: Record<string, string>) =>
  [
    "const [test, assert, fs] = [require('node:test'), require('node:assert'), require('node:fs')];",
    'const marks = process.env.MARKS;',
    ...Object.entries(tests).map(
      ([name, body]) =>
        `test(${JSON.stringify(name)}, () => assert.ok(${body}, ${JSON.stringify(`expected that it ${name}`)}));`,
    ),
    '',
  ].join('\n');

/** Shell that does what `lines` has for this item, and otherwise writes the item's own file. */
export const byItem = (lines: Record<string, string>) =>
  `case $SUPERVISE_ITEM in ${Object.entries(lines)
    .map(([item, line]) => `${item}) ${line};;`)
    .join(' ')} *) echo x > "$SUPERVISE_ITEM.txt";; esac`;
