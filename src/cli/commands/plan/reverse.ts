import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { specsPrompt } from '../../../agents/prompts/scheduler.js';
import { oneLine, stripControlCodes } from '../../../base/text.js';
import { parseAnswer } from '../../../core/agents/bad-answer.js';
import { specFiles } from '../../../engine/plan/specs.js';
import { askSchedulerStandalone } from '../../../engine/scheduler/standalone.js';
import type { Project } from '../../../engine/startup/project.js';
import { formatUsage } from '../../../report/figures.js';
import { askFromTerminal } from './ask-scheduler.js';

const MAX_SPECS = 200;

/** No part may start with a dot, which rules out `..` and `.git` alike. */
const specPath = z
  .string()
  .refine(
    (path) =>
      path.endsWith('.md') &&
      path === oneLine(path) &&
      path.split('/').every((part) => /^[^.\\][^\\]*$/.test(part)),
    'a relative path such as topic.md',
  );
const answerSchema = z.object({
  specs: z
    .array(z.object({ path: specPath, content: z.string().min(1) }))
    .min(1)
    .max(MAX_SPECS),
});

/** `plan --reverse`. The scheduler only answers: the files are written here, and none is overwritten. */
export async function writeSpecs(project: Project, env: Record<string, string>, wish: string): Promise<void> {
  const { specs } = project.settings;
  const existing = await specFiles(project);
  console.log('The scheduler reads the code…');
  const { result, usage } = await askFromTerminal('reverse', env, (request) =>
    askSchedulerStandalone(project, {
      ...request,
      question: () => ({
        schema: answerSchema,
        prompt: (rejection, ...where) => specsPrompt.render({ specs, wish, existing, rejection }, ...where),
        take: (answer) => parseAnswer(answerSchema, answer).specs,
      }),
    }),
  );
  for (const { path, content } of result ?? []) {
    const name = path.startsWith(`${specs}/`) ? path : join(specs, path);
    const file = join(project.repository.root, name);
    const isTaken = existsSync(file);
    if (!isTaken) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${stripControlCodes(content).trimEnd()}\n`, { flag: 'wx' });
    }
    console.log(isTaken ? `Kept your ${oneLine(name)}` : `Wrote ${oneLine(name)}`);
  }
  const cost = formatUsage(usage);
  console.log(
    `${cost ? `That took ${cost}. ` : ''}Edit the specs to say what you want, then run: supervise plan`,
  );
}
