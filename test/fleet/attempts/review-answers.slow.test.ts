import { expect, test } from 'vitest';
import { answer, createProject, WRITE_OWN_FILE } from '../../support/project.js';

test("the reviewer is told the owner's answers", async () => {
  const ask = answer({ outcome: 'question', note: 'Which format?' });
  const command = `cat > "$MARKS/reviewer"; ${answer({ pass: true, reason: 'fine' })}`;
  const project = createProject({
    agent: `if grep -q 'Use TSV'; then ${WRITE_OWN_FILE}; else ${ask}; fi`,
    settings: { roles: { reviewer: { command } } },
  });
  await project.supervise();
  await project.supervise('answer', 'a', 'Use TSV');

  expect((await project.supervise()).exitCode).toBe(0);
  expect(project.readMark('reviewer')).toMatch(/Which format\?\nAnswer: Use TSV/);
});
