import { expect, test } from 'vitest';
import { textsInCliSettings } from '../../../src/engine/secrets/cli-settings.js';
import { secretsAmong } from '../../../src/engine/secrets/find-secrets.js';
import { createProject } from '../../support/project.js';

test("keys in the CLIs' project settings are secrets, and references to keys are not", () => {
  const project = createProject({});
  const servers = {
    local: {
      command: 'database-server-1',
      env: { DB_TOKEN: 'dummy-token-1', OTHER_TOKEN: '$FROM_THE_SHELL_1' },
    },
    remote: { headers: { Authorization: 'Bearer dummy-token-2' } },
  };
  project.write({
    '.mcp.json': JSON.stringify({ mcpServers: servers }),
    'opencode.json': JSON.stringify({
      provider: { a: { apiKey: 'dummy-token-3' }, b: { apiKey: '{env:B_KEY}' } },
    }),
    '.codex/config.toml': '[mcp_servers.a.env]\nA_SECRET = "dummy-token-4"\n',
  });
  expect(textsInCliSettings(project.root).flatMap(secretsAmong)).toEqual(
    [1, 2, 3, 4].map((n) => `dummy-token-${n}`),
  );
});
