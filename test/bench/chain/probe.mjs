// Loaded into the supervisor with --import. It notes the process's own CPU time at each landing that is printed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const cpuMs = [];
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text, ...rest) => {
    if (String(text).includes('] Landed ')) {
      const { user, system } = process.cpuUsage();
      cpuMs.push((user + system) / 1000);
    }
    return write(text, ...rest);
  };
  process.on('exit', () => writeFileSync(join(process.env.HOME, 'landings.json'), JSON.stringify(cpuMs)));
}
