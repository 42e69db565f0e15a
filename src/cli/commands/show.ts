const EVIDENCE_LINES = 6;

export async function show(name: string, flags: ViewFlags): Promise<void> {
  const { paths } = await currentRepository(flags.run);
  const { state, isAlive } = requireRun(paths);
  const options = { columns: outputColumns(), evidenceLines: EVIDENCE_LINES };
  await showLines(itemPage(state, findItem(state, name), isAlive, options), flags);
}
