import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../support/project.js';
import { claude } from './clis/claude.js';
import type { Cli } from './clis/cli.js';
import { codex } from './clis/codex.js';
import { gemini } from './clis/gemini.js';
import { opencode } from './clis/opencode.js';
import { inOrder, type Reply } from './model-server.js';
import { pinned, writeFiles } from './pinned.js';
import { DONE } from './trial.js';

/** `@lib` and `@notes.txt` name files of the project, which is what makes Gemini CLI rewrite them all. */
const DETAIL = `Use \`import db from '@/lib/db'\`, @Component({}) from "@lib/core", a\\@b and (@notes.txt).`;
const INSTRUCTIONS = 'Always mind the gap.';

/** One item for this CLI, in a project that ignores every dotted folder of an agent and one instruction file. */
async function fleet(cli: Cli, ignored: string) {
  const replies: Reply[] = [];
  const { server, env, root } = await pinned([cli], (turn) =>
    // A request without tools is a side request, such as for a summary of a web page.
    turn.tools.length === 0 ? { text: 'The page says hello.' } : inOrder(...replies, DONE)(turn),
  );
  const project = createProject({
    plan: `# Plan\n\n- [ ] Do a\n  - id: a\n\n  ${DETAIL}\n`,
    files: {
      '.gitignore': `${ignored}\n.claude/\n.codex/\n.gemini/\n.opencode/\nnode_modules/\n`,
      'lib/db.js': '',
      'notes.txt': 'Notes\n',
    },
    settings: {
      agent: cli.name,
      roles: { scheduler: 'off', reviewer: 'off' },
      limits: { attempts: 1 },
      gates: [`test ! -e ${ignored}`],
    },
  });
  Object.assign(project.env, env);
  project.write({ [ignored]: `${INSTRUCTIONS}\n` });
  const marks = join(env.HOME, 'marks');
  const mcp = (name: string) => ({
    command: 'node',
    args: [join(import.meta.dirname, 'mcp-server.mjs'), marks, name],
  });

  async function run(...script: Reply[]) {
    replies.push(...script);
    const { exitCode, all } = await project.supervise();
    const log = `${all}\n${(await project.supervise('logs', 'a')).all}`;
    expect(exitCode, log).toBe(0);
    const request = JSON.stringify(server.turns[0].body);
    expect(request).toContain(INSTRUCTIONS);
    expect(server.turns[0].prompt).toContain(DETAIL);
    expect((await project.status()).usage).toMatchObject(server.billed);
    return {
      log,
      request,
      denials: all
        .split('\n')
        .filter((line) => line.includes('was denied'))
        .join('\n'),
      landed: project.git('diff', '--name-only', 'main~', 'main', '--', ':!plans').split('\n'),
      marks: existsSync(marks) ? readFileSync(marks, 'utf8').trim().split('\n') : [],
      outputs: server.turns.map(({ output }) => output).join('\n'),
    };
  }
  return { project, server, env, root, mcp, run };
}

/** Claude fetches over HTTPS only. */
async function startWebServer(folder: string) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'ignore' },
  );
  const paths: string[] = [];
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    paths.push(request.url);
    response.writeHead(200, { 'content-type': 'text/plain' }).end('hello');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`, cert, paths };
}

test("claude has the person's instructions, skills, web, MCP servers and rules", async () => {
  const { project, env, root, mcp, run } = await fleet(claude, 'CLAUDE.md');
  const web = await startWebServer(root);
  project.env.NODE_EXTRA_CA_CERTS = web.cert;
  const permissions = { deny: ['Bash(touch *)'], ask: ['Edit(/asked/**)', 'mcp__asked'] };
  project.write({
    '../CLAUDE.md': 'In every project, be kind.\n',
    'CLAUDE.local.md': 'See @private/style.md.\n',
    'private/style.md': 'Never split an infinitive.\n',
    '.claude/settings.json': JSON.stringify({ permissions }),
    '.claude/skills/deploy/SKILL.md': '---\nname: deploy\ndescription: Deploys\n---\nTurn the big wheel.\n',
    '.mcp.json': JSON.stringify({ mcpServers: { shared: mcp('shared'), declined: mcp('declined') } }),
  });
  const state = {
    hasTrustDialogAccepted: true,
    mcpServers: { local: mcp('local'), asked: mcp('asked') },
    disabledMcpServers: ['off'],
    disabledMcpjsonServers: ['declined'],
  };
  writeFiles(env.HOME, {
    '.cargo/registry/lib.rs': 'fn from_a_crate() {}\n',
    // Claude would ask its maker's server whether the address is safe.
    '.claude/settings.json': JSON.stringify({
      skipWebFetchPreflight: true,
      permissions: { deny: [`Edit(/${project.root}/locked/**)`] },
    }),
    '.claude.json': JSON.stringify({
      mcpServers: { user: mcp('user'), off: mcp('off') },
      projects: { [project.root]: state },
    }),
  });

  const { log, request, denials, landed, marks, outputs } = await run(
    ...['.vscode/settings.json', '.husky/pre-commit', '.npmrc', 'asked/a', 'locked/a', '../outside'].map(
      (path) => claude.write(path, '\n'),
    ),
    claude.shell('touch forbidden'),
    claude.shell('git add --all && git status --short > status'),
    { tool: 'Read', input: { file_path: join(env.HOME, '.cargo/registry/lib.rs') } },
    ...['shared', 'declined', 'local', 'asked', 'user', 'off'].map((name) => ({
      tool: `mcp__${name}__mark`,
      input: {},
    })),
    { tool: 'WebFetch', input: { url: `${web.url}/page`, prompt: 'What does it say?' } },
    { tool: 'Skill', input: { skill: 'deploy' } },
  );

  expect(request).toContain('Never split an infinitive.');
  expect(request).toContain('In every project, be kind.');
  expect(landed, log).toEqual(['.husky/pre-commit', '.npmrc', '.vscode/settings.json', 'status']);
  expect(project.read('status')).not.toMatch(/CLAUDE|private|mcp/);
  expect(marks, log).toEqual(['shared', 'local', 'user']);
  expect(web.paths, log).toEqual(['/page']);
  expect(outputs).toContain('from_a_crate');
  expect(outputs).toContain('Launching skill: deploy');
  expect(denials).toMatch(
    /a: the worker was denied .*asked\/a.*locked\/a.*outside.*touch forbidden.*mcp__asked__mark/,
  );
});

test("codex has the person's instructions, MCP servers, rules and package caches", async () => {
  const { project, env, root, mcp, run } = await fleet(codex, 'AGENTS.override.md');
  const server = (name: string) =>
    `[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(mcp(name).args)}\n`;
  project.write({
    '.codex/config.toml': `${server('project')}${server('asked')}default_tools_approval_mode = "prompt"\n`,
    '.codex/rules/own.rules': 'prefix_rule(pattern = ["mkdir"], decision = "forbidden")\n',
  });
  appendFileSync(
    join(env.HOME, '.codex/config.toml'),
    `\n[projects."${project.root}"]\ntrust_level = "trusted"\n`,
  );
  writeFiles(root, { 'package/package.json': '{"name": "dep", "version": "1.0.0"}' });
  execFileSync('tar', ['czf', 'dep.tgz', 'package'], { cwd: root });
  project.env.UV_CACHE_DIR = join(env.HOME, 'uv');
  const npm = join(process.execPath, '../npm');

  const { log, denials, landed, marks } = await run(
    codex.shell(`${npm} install --offline --no-audit --no-update-notifier --no-package-lock ${root}/dep.tgz`),
    codex.shell('touch ~/.cache/a "$UV_CACHE_DIR/a" && touch cached'),
    codex.shell('touch ~/outside'),
    codex.shell('mkdir forbidden'),
    { tool: 'mcp__project.mark', input: {} },
    { tool: 'mcp__asked.mark', input: {} },
  );

  expect(landed, log).toEqual(['cached', 'package.json']);
  expect(existsSync(join(env.HOME, '.npm/_cacache'))).toBe(true);
  expect(marks, log).toEqual(['project']);
  expect(denials).toMatch(/outside/);
  expect(denials).toMatch(/asked.mark/);
  expect(denials).toMatch(/mkdir forbidden/);
});

test("gemini has the person's instructions, MCP servers and rules", async () => {
  const { project, mcp, run } = await fleet(gemini, 'GEMINI.md');
  const settings = {
    mcpServers: { project: mcp('project') },
    tools: { exclude: ['replace'] },
  };
  project.write({ '.gemini/settings.json': JSON.stringify(settings) });

  const { log, denials, landed, marks } = await run(
    {
      tool: 'replace',
      input: { file_path: 'notes.txt', instruction: 'Edit', old_string: 'Notes', new_string: 'x' },
    },
    gemini.write('a.txt', 'a\n'),
    { tool: 'mcp_project_mark', input: {} },
  );

  expect(landed, log).toEqual(['a.txt']);
  expect(marks, log).toEqual(['project']);
  expect(denials).toMatch(/replace notes.txt/);
});

test("opencode has the person's instructions, MCP servers and rules, and may change folder", async () => {
  const { project, env, mcp, run } = await fleet(opencode, 'CLAUDE.md');
  const { command, args } = mcp('project');
  const config = {
    $schema: 'https://opencode.ai/config.json',
    mcp: { project: { type: 'local', command: [command, ...args] } },
    permission: { bash: { 'mkdir *': 'deny' } },
  };
  project.write({ 'opencode.json': JSON.stringify(config) });
  writeFiles(env.HOME, { '.cargo/registry/lib.rs': 'fn from_a_crate() {}\n' });

  const { log, denials, landed, marks, outputs } = await run(
    opencode.shell('cd lib && touch built && cd ..'),
    opencode.shell('mkdir forbidden && touch forbidden/a'),
    { tool: 'read', input: { filePath: join(env.HOME, '.cargo/registry/lib.rs') } },
    { tool: 'project_mark', input: {} },
  );

  expect(landed, log).toEqual(['lib/built']);
  expect(marks, log).toEqual(['project']);
  expect(outputs).toContain('from_a_crate');
  expect(denials).toMatch(/bash mkdir forbidden/);
});
