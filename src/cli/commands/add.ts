/** A run that is under way commits the item to the plan itself. Between runs it is written into the file. */
export async function add(text: string, flags: Pick<Flags, 'plan' | 'config'>): Promise<void> {
  const { paths } = await currentRepository();
  const isRunning = isRunAlive(paths) || isUnderWay(readState(paths));
  const reply = isRunning && flags.plan === undefined ? describeReceipt(await sendOrJournal(paths, { name: 'add', text })) : await addToFile(text, flags);
  console.log(stripControlCodes(reply));
}

async function addToFile(text: string, flags: Flags): Promise<string> {
  const project = await openProject({ cwd: process.cwd(), env: inheritedEnvironment(), flags });
  const { path, name, items } = readPlanIfAny(project);
  const item = itemFromText(text, new Set(items.map(({ id }) => id)));
  writePlan(path, name, { add: [item], replace: [], remove: [] });
  return `Added ${item.id} to ${name}.`;
}
