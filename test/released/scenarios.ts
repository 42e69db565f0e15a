import { expect } from 'vitest';
import { stringify } from 'yaml';
import {
  answer,
  awaitMark,
  leaveMark,
  type Project,
  type ProjectOptions,
  planOf,
  WRITE_OWN_FILE,
  waitFor,
} from '../support/project.js';
import { scripted } from '../support/scripts.js';

/** A run that a release is killed in, and that every later one must take to its end. */
export interface Scenario {
  project: ProjectOptions;
  args: string[];
  /** It has a remote named `origin`. */
  pushes?: boolean;
  /** Steers the recorded run to where it is killed, beyond an agent that waits at HALT. */
  steer?(project: Project): Promise<void>;
  /** What the person does before they run `supervise` again. */
  attend?(project: Project): Promise<void>;
  check(project: Project): void | Promise<void>;
}

/** The recorded run never gets past this. */
const HALT = `${leaveMark('halted')}; ${awaitMark('resumed')}`;

const FILES_SO_FAR = 'n=$(ls *.done 2>/dev/null | wc -l | tr -d " ")';
const LONGER = '$([ $(cat A/* | wc -l) -gt $(cat B/* | wc -l) ] && echo A || echo B)';

async function succeed(project: Project, ...args: string[]) {
  const { exitCode, all } = await project.supervise(...args);
  expect(exitCode, all).toBe(0);
}

export const SCENARIOS: Record<string, Scenario> = {
  plan: {
    project: {
      plan: planOf(
        'first',
        'conflicts',
        'asks',
        { id: 'flawed', after: 'first' },
        { id: 'halts', after: 'flawed' },
      ),
      files: { 'shared.txt': 'start\n' },
      agent: scripted({
        first: `echo first > shared.txt; ${answer({ outcome: 'done', sign: 'Mind the shared file' })}`,
        conflicts: `echo conflicts > shared.txt; ${awaitMark('landed')}`,
        'asks-1': answer({ outcome: 'question', note: 'Tabs or spaces?' }),
        asks: 'grep -o "Answer: .*" "$SUPERVISE_PROMPT_FILE" > asks.txt',
        'flawed-1': 'touch broken',
        flawed: WRITE_OWN_FILE,
        halts: `${HALT}; ${WRITE_OWN_FILE}`,
      }),
      settings: { conflicts: 'person', setup: 'true', gates: ['test ! -e broken'] },
    },
    args: [],
    async steer(project) {
      await project.waitForEvent('landed');
      project.mark('landed');
      await waitFor('both to be parked', () => project.events('item-parked').length === 2);
    },
    async attend(project) {
      expect(await project.states()).toMatchObject({
        first: 'landed',
        flawed: 'landed',
        conflicts: 'parked',
        asks: 'parked',
      });
      await succeed(project, 'answer', 'asks', 'Spaces');
      await succeed(project, 'resolve', 'conflicts', '--take', 'theirs');
    },
    check(project) {
      expect(project.landed().sort()).toEqual(['asks', 'conflicts', 'first', 'flawed', 'halts']);
      expect([project.read('shared.txt'), project.read('asks.txt')]).toEqual([
        'conflicts\n',
        'Answer: Spaces\n',
      ]);
      expect(project.read('plans/SIGNS.md').match(/Mind the shared file/g)).toHaveLength(1);
    },
  },

  goal: {
    project: {
      agent: `[ "$SUPERVISE_ITEM" != part-1 ] || { ${HALT}; }; touch "$SUPERVISE_ITEM.done"`,
      settings: {
        roles: {
          scheduler: {
            command: `${FILES_SO_FAR}; echo "{\\"items\\": [{\\"id\\": \\"part-$n\\", \\"title\\": \\"Part $n\\"}]}"`,
          },
        },
      },
    },
    args: ['goal', 'Three files', '--until', `${FILES_SO_FAR}; [ $n -ge 3 ]`],
    check: (project) => expect(project.landed()).toEqual(['part-0', 'part-1', 'part-2']),
  },

  loop: {
    project: {
      files: { 'PROMPT.md': 'Add a file.\n' },
      agent: `${FILES_SO_FAR}; [ $n != 1 ] || { ${HALT}; }; touch $n.done; [ $n != 2 ] || echo FINISHED`,
    },
    args: ['loop', 'PROMPT.md', '--promise', 'FINISHED'],
    check: (project) => expect(project.landed()).toEqual(['step-1', 'step-2', 'step-3']),
  },

  gauntlet: {
    project: {
      agent: `[ "$SUPERVISE_ITEM" != text.round-2 ] || { ${HALT}; }; echo more >> ours.txt`,
      files: {
        'ours.txt': 'one\n',
        'reference.txt': 'first\nsecond\n',
        'gauntlet.yaml': stringify({
          questions: ['Which is longer?'],
          pieces: [
            {
              id: 'text',
              goal: 'A long text',
              bar: { shows: 'Two lines', capture: 'cp reference.txt "$SUPERVISE_OUT"' },
              capture: 'cp ours.txt "$SUPERVISE_OUT"',
            },
          ],
        }),
      },
      settings: {
        roles: {
          critic: {
            command: `[ "$SUPERVISE_REASON" = bar ] && ${answer({ pass: true, reason: '' })} && exit
              echo "{\\"answers\\": [\\"${LONGER}\\"], \\"gap\\": \\"$(cat A/* B/* | wc -l | tr -d ' ') lines in all\\"}"`,
          },
        },
      },
    },
    args: ['gauntlet'],
    check(project) {
      expect(project.landed()).toEqual(['text.round-1', 'text.round-2']);
      expect(project.events('piece-judged').map(({ judgement }) => judgement.verdict)).toEqual([
        'lost',
        'lost',
        'won',
      ]);
    },
  },

  push: {
    project: {
      plan: planOf('pushed', { id: 'halts', after: 'pushed' }),
      agent: `[ "$SUPERVISE_ITEM" != halts ] || { ${HALT}; }; ${WRITE_OWN_FILE}`,
    },
    args: ['--push', 'origin'],
    pushes: true,
    steer: async (project) =>
      void (await waitFor(
        'the push',
        async () => (await project.status()).push?.published && project.landed().length > 0,
      )),
    check(project) {
      expect(project.landed()).toEqual(['pushed', 'halts']);
      expect(project.git('ls-remote', 'origin', 'main')).toContain(project.git('rev-parse', 'main'));
    },
  },
};
