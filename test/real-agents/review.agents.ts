import { expect, test } from 'vitest';
import { answer, createProject } from '../support/project.js';
import { codex } from './clis/codex.js';
import { inOrder } from './model-server.js';
import { CLIS, pinned } from './pinned.js';

const READ_LINE = {
  claude: (file_path: string, offset: number) => ({ tool: 'Read', input: { file_path, offset, limit: 1 } }),
  codex: (path: string, line: number) => codex.shell(`sed -n ${line}p ${path}`),
  gemini: (file_path: string, line: number) => ({
    tool: 'read_file',
    input: { file_path, start_line: line, end_line: line },
  }),
  opencode: (filePath: string, offset: number) => ({ tool: 'read', input: { filePath, offset, limit: 1 } }),
};
const PASS = { pass: true, reason: 'It is there.' };

test.each(CLIS)(
  '$name as reviewer sees the source, reads what was cut, and may answer in bold',
  async (cli) => {
    const { server, env } = await pinned([cli], (turn) => {
      const [, file] = /All of it is in `(.+?)`/.exec(turn.prompt);
      const [, last] = /package-lock.json: \d+ to (\d+)/.exec(turn.prompt);
      // Claude Code asks for a tool call where it is given a schema.
      const structured = cli.name === 'claude' ? [{ tool: 'StructuredOutput', input: PASS }] : [];
      return inOrder(READ_LINE[cli.name](file, Number(last)), ...structured, {
        text: `Verdict: **${JSON.stringify(PASS)}**.`,
      })(turn);
    });
    const project = createProject({
      agent: `seq 40000 | sed 's/^/locked /' > package-lock.json; echo 'the source' > src.txt; ${answer({ outcome: 'done' })}`,
      settings: { roles: { reviewer: cli.name }, limits: { attempts: 1 } },
    });
    Object.assign(project.env, env);

    const { exitCode, all } = await project.supervise();

    expect(exitCode, all).toBe(0);
    expect(server.turns[0].prompt).toContain('+the source');
    expect(server.turns[0].prompt).not.toContain('+locked 40000');
    expect(server.turns[1].output).toContain('+locked 40000');
    expect(project.git('ls-files')).not.toContain('supervise-diff');
  },
);
