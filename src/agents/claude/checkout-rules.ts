import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Site } from '../adapter.js';
import { readJsonSettings } from '../cli-settings.js';

const rules = z.array(z.string()).catch([]);
const settingsSchema = z.object({ permissions: z.object({ deny: rules, ask: rules }) });

type Rules = z.infer<typeof settingsSchema>['permissions'];

/** The user's `deny` and `ask` rules that name a checkout by its full path, for the same paths in the worktree. */
export function rulesOnCheckouts({ cwd, top = cwd, env, checkouts = [] }: Site): Rules {
  const home = env.HOME ?? homedir();
  const files = [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...checkouts.flatMap((root) =>
      ['settings.json', 'settings.local.json'].map((name) => join(root, '.claude', name)),
    ),
  ];
  const move = (rule: string): string[] => {
    const absolute = rule.replace('(~/', () => `(/${home}/`);
    const root = checkouts.find((path) => absolute.includes(`(/${path}/`));
    return root === undefined ? [] : [absolute.replace(`(/${root}/`, () => `(/${top}/`)];
  };
  const all = files.flatMap((file) => readJsonSettings(file, settingsSchema)?.permissions ?? []);
  return {
    deny: all.flatMap(({ deny }) => deny.flatMap(move)),
    ask: all.flatMap(({ ask }) => ask.flatMap(move)),
  };
}
