// Loaded into the supervisor with --import. At each landing that is printed, it reports the process's own CPU time on
// stderr, and stands still until the benchmark writes a byte to stdin.
import { readSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text, ...rest) => {
    if (String(text).includes('] Landed ')) {
      const { user, system } = process.cpuUsage();
      writeSync(2, `cpu ${(user + system) / 1000}\n`);
      readSync(0, Buffer.alloc(1));
    }
    return write(text, ...rest);
  };
}
