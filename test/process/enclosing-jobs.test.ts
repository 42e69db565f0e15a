import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { awaitFile, LEVELS, openBench } from './harness.js';

const MODULE = pathToFileURL(join(import.meta.dirname, '../../dist/process/enclosing-jobs.js'));
const PROBE = `import { isInJobOf, ownLineage } from '${MODULE}';
const lineage = await ownLineage();
console.log(process.argv.slice(1).map((directory) => isInJobOf(directory, lineage)).join());`;

/** With no variables, no descriptor 7 and, by the time that it runs, no parent of the job's. `cat` waits for it. */
const orphan = (file: string) => `{
  ( (${awaitFile(file)}; exec env -i "$NODE" --input-type=module --eval "$PROBE" "$OWN" "$OTHER" 7<&-) & )
  touch ${file}
} 2>&1 | cat`;

test.each(LEVELS)("with isolation %s, a job's process knows its fleet from any other", async (isolation) => {
  const [own, other] = await Promise.all([openBench({ isolation }), openBench()]);
  const env = { NODE: process.execPath, PROBE, OWN: own.directory, OTHER: other.directory };

  const [job, ownersJob] = await Promise.all([
    own.run(orphan('a'), { env }),
    own.run(orphan('b'), { env, actsForOwner: true }),
  ]);

  expect([job.stdout, ownersJob.stdout]).toEqual(['true,false\n', 'false,false\n']);
});
