import * as agents from './agents.js';
import * as blame from './blame.js';
import type { Checker } from './checker.js';
import * as dispatch from './dispatch.js';
import * as gauntlet from './gauntlet.js';
import * as goal from './goal.js';
import * as limits from './limits.js';
import * as loop from './loop.js';
import * as owner from './owner.js';
import * as promises from './promises.js';
import * as publish from './publish.js';
import * as queue from './queue.js';
import * as replanning from './replanning.js';

export const CHECKERS: Checker[] = [
  promises,
  limits,
  dispatch,
  queue,
  blame,
  agents,
  owner,
  replanning,
  publish,
  goal,
  loop,
  gauntlet,
].flatMap((group) => Object.values(group));
