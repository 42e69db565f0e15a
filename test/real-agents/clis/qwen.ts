import type { Program } from './cli.js';

const SETTINGS = {
  security: { auth: { selectedType: 'openai' } },
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  // Both would ask the model more after the task, by themselves.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
};

/** Qwen Code, for which there is no adapter. It is run only over ACP. */
export const qwen: Program = {
  name: 'qwen',
  package: '@qwen-code/qwen-code',
  env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'dummy-key', OPENAI_MODEL: 'scripted' }),
  files: () => ({ '.qwen/settings.json': JSON.stringify(SETTINGS) }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command, is_background: false } }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
};
