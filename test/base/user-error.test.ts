import { expect, test } from 'vitest';
import { explainDenial, UserError } from '../../src/base/user-error.js';

test('a denied path is for the person to mend, and any other error stays as it is', () => {
  const other = new Error("ENOENT: no such file or directory, open '/a'");
  expect(explainDenial(new Error("EACCES: permission denied, mkdir '/a'"))).toBeInstanceOf(UserError);
  expect(explainDenial(other)).toBe(other);
});
