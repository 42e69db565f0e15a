import { appendFileSync, cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { assetPath } from '../../base/asset-path.js';
import { shellQuote } from '../../base/text.js';
import { Git } from '../../git/git.js';
import { inheritedEnvironment } from '../../process/environment.js';
import type { RunFlags } from '../run/flags.js';
import { run } from './run.js';

const DEMO = assetPath('plans/demo');

/** Its own identity and no signing: the demo must run whatever the user's git settings are. */
const CREATE_REPOSITORY = `
git init --quiet
git symbolic-ref HEAD refs/heads/main
git config user.name 'supervise demo'
git config user.email demo@example.invalid
git config commit.gpgSign false
git add --all --force
git commit --quiet --message 'Start the demo project'`;

export async function demo(options: RunFlags): Promise<number> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'supervise-demo-')));
  const project = join(folder, 'project');
  const inherited = inheritedEnvironment();
  const env = {
    ...inherited,
    PATH: [dirname(process.execPath), inherited.PATH].join(delimiter),
    // All that the demo makes stays in the one folder.
    XDG_STATE_HOME: join(folder, 'state'),
  };
  cpSync(join(DEMO, 'project'), project, { recursive: true });
  const pace = shellQuote(process.env.SUPERVISE_DEMO_PACE ?? '1');
  const agent = { command: `SUPERVISE_DEMO_PACE=${pace} node ${shellQuote(join(DEMO, 'agent.mjs'))}` };
  const agents = stringify({ agent, roles: { resolver: { ...agent } } }, { lineWidth: 0 });
  appendFileSync(join(project, 'supervise.yaml'), agents);
  await Git.at(project, env).script('create the demo repository', CREATE_REPOSITORY, []);

  const say = options.json ? console.error : console.log;
  say('The demo uses a scripted agent: no model is called. Git, the tests and the engine are real.\n');
  const exitCode = await run(options, project, env);
  say(`\nThe demo's repository is yours to look at or delete: cd ${shellQuote(project)}`);
  return exitCode;
}
