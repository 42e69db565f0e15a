import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../base/text.js';
import { findProgram } from './find-program.js';
import { SCRIPTS_FOLDER, SH, script } from './scripts.js';
import { slotsFolder } from './slots/files.js';
import { LIGHT_OPTIONS, VALUE_OPTIONS } from './slots/known-commands.js';
import { type SlotRule, slotRulesFor } from './slots/rules.js';
import type { LauncherOptions } from './types.js';

/** A program that is installed during a run gets its shim in jobs that start this much later. */
const RECHECK_MS = 5000;
/** Tells `sh/shim.sh` to look past this folder for the real program. */
const MARKER_FILE = '.supervise-shims';

/** Git runs this for every push from a job's repository. */
const REFUSE_PUSH = [
  'echo "supervise: git push is turned off in this worktree, because only work that passed the gates may leave it." >&2',
  'echo "supervise: Leave your changes in the files. The supervisor commits, checks and lands them." >&2',
  'exit 1',
];

type ShimOptions = Pick<LauncherOptions, 'directory' | 'heavy' | 'self'>;

/** Returns a function from a job's PATH to the folder that goes before it, with shims only for what is installed. */
export function openShims(options: ShimOptions): (path: string, cwd: string) => string {
  const shims = programShims(options);
  const folders = new Map<string, string>();
  let checkedAtMs = performance.now();
  return (path, cwd) => {
    if (performance.now() - checkedAtMs > RECHECK_MS) {
      folders.clear();
      checkedAtMs = performance.now();
    }
    const key = path.split(':').every((entry) => entry.startsWith('/')) ? path : `${cwd}\0${path}`;
    let folder = folders.get(key);
    if (folder === undefined) {
      const installed = [...shims].filter(([program]) => findProgram(program, path, cwd));
      folder = writeFolder(options.directory, [
        ...installed,
        ['supervise', superviseShim(options)],
        ['git-remote-supervise', REFUSE_PUSH],
        [MARKER_FILE, []],
      ]);
      folders.set(key, folder);
    }
    return folder;
  };
}

function programShims({ directory, heavy }: ShimOptions): Map<string, string[]> {
  const rules = slotRulesFor(heavy).filter(({ program }) => !program.includes('/'));
  const shims = new Map<string, string[]>();
  for (const program of new Set(rules.map((rule) => rule.program))) {
    const own = rules.filter((rule) => rule.program === program);
    shims.set(program, slotShim(program, own, directory));
  }
  for (const program of ['pkill', 'killall'])
    shims.set(program, [`exec ${shellLine(script('kill-own', program))} "$@"`]);
  return shims;
}

function slotShim(program: string, rules: SlotRule[], directory: string): string[] {
  const variables = {
    program,
    scripts: SCRIPTS_FOLDER,
    slots: slotsFolder(directory),
    light_options: LIGHT_OPTIONS.join(' '),
    value_options: VALUE_OPTIONS.join(' '),
  };
  return [
    ...Object.entries(variables).map(([name, value]) => `_${name}=${shellQuote(value)}`),
    'choose_slot() {',
    ...rules.map(
      ({ against, prefix, slot = '' }) =>
        `  case $_${against} in ${shellQuote(prefix)}*) _slot=${shellQuote(slot)}; return;; esac`,
    ),
    '}',
    '. "$_scripts/shim.sh"',
  ];
}

function superviseShim({ directory, self }: ShimOptions): string[] {
  return [
    'if [ "$1" = slot ] && [ "$3" = -- ] && [ $# -gt 3 ]; then',
    '  _slot=$2',
    '  shift 3',
    `  exec ${shellLine(script('slot', slotsFolder(directory)))} "$_slot" "$@"`,
    'fi',
    `exec ${shellLine(self)} "$@"`,
  ];
}

/** Named after its content, so that no folder changes under a running job. */
function writeFolder(directory: string, shims: [string, string[]][]): string {
  const folder = join(
    directory,
    'shims',
    createHash('sha256').update(JSON.stringify(shims)).digest('hex').slice(0, 12),
  );
  if (existsSync(folder)) return folder;
  mkdirSync(join(directory, 'shims'), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  for (const [name, lines] of shims)
    writeFileSync(join(draft, name), [`#!${SH}`, ...lines, ''].join('\n'), { mode: 0o755 });
  renameSync(draft, folder);
  return folder;
}

function shellLine(command: string[]): string {
  return command.map(shellQuote).join(' ');
}
