import type { Project } from './project.js';

/** An agent that runs the line for `<item>-<attempt>`, or else for `<item>`. It keeps its prompt as `prompt-<item>-<attempt>`. */
export function scripted(lines: Record<string, string>) {
  const cases = Object.entries(lines).map(([name, line]) => `${name}|${name}-[0-9]*) ${line}\n;;`);
  return `cat > "$MARKS/prompt-$SUPERVISE_ITEM-$SUPERVISE_ATTEMPT"
case $SUPERVISE_ITEM-$SUPERVISE_ATTEMPT in\n${cases.join('\n')}\nesac`;
}

/** Items that each come after the one before. */
export const inTurn = (...ids: string[]) =>
  ids.map((id, index) => (index === 0 ? { id } : { id, after: ids[index - 1] }));

export const ONE_TRY = { limits: { attempts: 1 } };

/** The files in the commit of the one ref of the fleet's whose name ends so. */
export function filesOnRef(project: Project, ending: string) {
  const ref = project.git('for-each-ref', '--format=%(refname)', `refs/supervise/attempts/*/*${ending}`);
  return project.git('ls-tree', '-r', '--name-only', ref).split('\n');
}
