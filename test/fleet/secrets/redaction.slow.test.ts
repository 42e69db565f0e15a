import { expect, test } from 'vitest';
import { answer, createProject, planOf, WRITE_OWN_FILE } from '../../support/project.js';

test("items whose ids hold a secret's value land, and can be named by an agent", async () => {
  const id = 'document-billing-service-api';
  const blocked = answer({ outcome: 'blocked', note: 'It needs the docs', after: [id] });
  const project = createProject({
    plan: planOf('first', { id, title: 'Document it' }),
    agent: `if [ "$SUPERVISE_ITEM" = first ] && [ ! -e ${id}.txt ]; then ${blocked}; else ${WRITE_OWN_FILE}; fi`,
    settings: { workers: 1, gates: ['TOKEN=t0ken-value-123 true'] },
  });
  Object.assign(project.env, { SONAR_PROJECT_KEY: 'billing-service-api', MY_TOKEN: 't0ken-value-123' });
  const { exitCode, all } = await project.supervise();
  expect(exitCode, all).toBe(0);
  expect(project.landed()).toEqual([id, 'first']);
  expect(project.events('attempt-ended')[0].outcome).toMatchObject({ kind: 'blocked', after: [id] });
  expect(all + JSON.stringify(project.events())).not.toContain('t0ken-value-123');
});
