import { planOf } from '../support/project.js';

/** One kind of run to kill, and what it must come to. */
export interface Scenario {
  name: string;
  args: string[];
  plan: string;
  agent: string;
  settings?: object;
  /** A gate that is red at the start. A goal excuses it until it first passes. */
  lateGate?: string;
  /** The items that land, whatever the kills. */
  items: string[];
  /** Those of them that are red once, or conflict. */
  atFault: string[];
  /** Whether those items are in the plan, and so get a tick. */
  isTicked: boolean;
}

/** It judges what it has built, so that output left by another commit would change its verdict. */
export const GATE =
  'sleep 0.05; mkdir -p built; cp broken built 2>/dev/null; test ! -e built/broken && cmp both.txt made/both.txt';
export const SETUP = 'mkdir made && cp both.txt made';

export const THOUGHT = 'A thought, not yet committed.';

/** Each launch writes a file that no other does, and leaves a daemon. Nothing that may land is an empty file. */
const agentThat = (work: string) => `
setsid sleep 600 >/dev/null 2>&1 &
file=$(mktemp -u "$PWD/$SUPERVISE_ITEM-XXXXXXXX") && echo work > .git/draft && mv .git/draft "$file" && echo "$file" >> "$MARKS/written"
${work}
sleep 0.1
echo done > "$SUPERVISE_ITEM.done"`;

const BREAK_ONCE = 'if mkdir "$MARKS/broke" 2>/dev/null; then touch broken; else rm -f broken; fi';

const ITEMS = ['plain', 'flawed', 'left', 'right', 'commits', 'verified', 'slow', 'last'];
const FIELDS = { verified: { verify: 'test -e verified.done' }, last: { after: 'plain' } };

/** `left` and `right` conflict. */
export const PLAN: Scenario = {
  name: 'plan',
  args: [],
  plan: planOf(...ITEMS.map((id) => ({ id, ...FIELDS[id] }))),
  agent: agentThat(`case $SUPERVISE_ITEM in
  flawed) ${BREAK_ONCE} ;;
  left|right) echo "$SUPERVISE_ITEM" >> both.txt ;;
  commits) git add --all && git commit --quiet --message Halfway ;;
  slow) sleep 0.4 ;;
esac`),
  items: ITEMS,
  atFault: ['flawed', 'left', 'right'],
  isTicked: true,
};

/** The first round lands past the late gate, the second makes it pass, and the third tries to break it again. */
export const GOAL: Scenario = {
  name: 'goal',
  args: ['goal', 'Take three steps', '--until', 'test -e goal-3.done'],
  plan: planOf('untouched'),
  agent: agentThat(`case $SUPERVISE_ITEM in
  goal-2) echo passes > late ;;
  goal-3) if mkdir "$MARKS/broke" 2>/dev/null; then rm late; else echo passes > late; fi ;;
esac`),
  lateGate: 'test -e late',
  items: ['goal', 'goal-2', 'goal-3'],
  atFault: ['goal-3'],
  isTicked: false,
};

/** The second step is red once, and makes the promise before `until` agrees. */
export const LOOP: Scenario = {
  name: 'loop',
  args: ['loop', 'PROMPT.md', '--promise', 'FINISHED'],
  plan: planOf('untouched'),
  agent: `${agentThat(`if [ "$SUPERVISE_ITEM" = step-2 ]; then ${BREAK_ONCE}; fi`)}
[ "$SUPERVISE_ITEM" = step-1 ] || echo FINISHED`,
  settings: { goal: { until: 'test -e step-3.done' } },
  items: ['step-1', 'step-2', 'step-3'],
  atFault: ['step-2'],
  isTicked: false,
};

export const OUTAGE_WORDS = 'No widgets left';

/** Once the first item has landed, seven launches fail alike: enough to park the other three, if they were charged. */
export const AGENT_OUTAGE: Scenario = {
  name: 'plan with an agent outage',
  args: [],
  plan: planOf('first', ...['a', 'b', 'c'].map((id) => ({ id, after: 'first' }))),
  agent: `[ "$SUPERVISE_ITEM" = first ] || for launch in 1 2 3 4 5 6 7; do
  if mkdir "$MARKS/refused-$launch" 2>/dev/null; then echo "${OUTAGE_WORDS} (request $launch)" >&2; exit 1; fi
done
${agentThat('')}`,
  settings: { limits: { attempts: 2, backoff: '50ms' } },
  items: ['first', 'a', 'b', 'c'],
  atFault: [],
  isTicked: true,
};
