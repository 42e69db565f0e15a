// Loaded into the supervisor with `node --import`. It kills that process at the boundary that CHAOS_KILL names,
// and gives the machine another boot id after each power cut.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { at, count, when } = JSON.parse(process.env.CHAOS_KILL ?? '{}');
const { readFileSync, writeFileSync } = fs;
const { spawn } = childProcess;
const die = () => process.kill(process.pid, 'SIGKILL');
let seen = 0;

const boots = `${process.env.MARKS}/boots`;
fs.readFileSync = (file, ...rest) =>
  file === '/proc/sys/kernel/random/boot_id' && fs.existsSync(boots)
    ? readFileSync(boots, ...rest)
    : readFileSync(file, ...rest);

if (at === 'journal') {
  fs.writeFileSync = (file, data, ...rest) => {
    const isEvent = typeof file === 'number' && String(data).startsWith('{"type":');
    if (!isEvent || ++seen !== count) return writeFileSync(file, data, ...rest);
    if (when === 'during') writeFileSync(file, data.subarray(0, data.indexOf('\n') >> 1));
    if (when === 'after') writeFileSync(file, data);
    die();
  };
}

if (at === 'git') {
  childProcess.spawn = (file, args, options) => {
    const child = spawn(file, args, options);
    if (args[1] === 'supervise-git') interceptCommands(child);
    return child;
  };
}

/** A run gives its git commands to standing shells, one write each. */
function interceptCommands({ stdin, stderr }) {
  const write = stdin.write.bind(stdin);
  stdin.write = (command) => {
    if (++seen !== count) return write(command);
    if (when === 'before') die();
    // Every command ends with a mark on standard error.
    if (when === 'after') return stderr.prependListener('data', die) && write(command);
    // A slow git, which is still at work when the next supervisor starts.
    return write(`sleep 1.5; ${command}`, die);
  };
}

syncBuiltinESMExports();
