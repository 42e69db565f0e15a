import { execa } from 'execa';
import { oneLine } from '../../base/text.js';
import { UserError } from '../../base/user-error.js';

/** Gives the terminal to the user's editor. As in git, the editor is a shell line and the path only an argument. */
export async function openInEditor(path: string, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  const editor = env.VISUAL?.trim() || env.EDITOR?.trim() || 'vi';
  const argument = path.startsWith('-') ? `./${path}` : path;
  const { exitCode, signal } = await execa('sh', ['-c', `${editor} "$@"`, 'sh', argument], {
    env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  });
  if (exitCode === 0) return;
  const how = exitCode === 127 ? 'was not found' : `ended with ${signal ?? `exit code ${exitCode}`}`;
  throw new UserError(`the editor (${oneLine(editor)}) ${how}`, 'Name another in $VISUAL or $EDITOR.');
}
