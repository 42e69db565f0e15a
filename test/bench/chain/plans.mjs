const DETAIL = 'Mind the edge cases.';
const title = (n) => `Handle case ${n} of the importer`;
const id = (n) => `step-${n}`;
const after = (n) => (n > 1 ? [id(n - 1)] : []);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** By format: the file's name, and its text for `steps` of `{ n, done }`, each of which waits for the one before. */
export const PLANS = {
  markdown: [
    'PLAN.md',
    (steps) =>
      steps
        .map(
          ({ n, done }) =>
            `- [${done ? 'x' : ' '}] ${title(n)}\n  - id: ${id(n)}\n  - after: ${after(n)[0] ?? 'none'}\n`,
        )
        .join(''),
  ],
  headings: [
    'PLAN.md',
    (steps) =>
      steps
        .map(
          ({ n, done }) =>
            `### US-${n}: ${title(n)}${done ? ' [DONE]' : ''}\n${DETAIL}\nDepends on: ${n > 1 ? `US-${n - 1}` : 'none'}\n\n`,
        )
        .join(''),
  ],
  prd: [
    'prd.json',
    (steps) =>
      json({
        userStories: steps.map(({ n, done }) => ({ id: id(n), title: title(n), priority: n, passes: done })),
      }),
  ],
  taskmaster: [
    'tasks.json',
    (steps) =>
      json({
        master: {
          tasks: steps.map(({ n, done }) => ({
            id: n,
            title: title(n),
            status: done ? 'done' : 'pending',
            dependencies: n > 1 ? [n - 1] : [],
          })),
        },
      }),
  ],
  beads: [
    'issues.jsonl',
    (steps) =>
      steps
        .map(({ n, done }) => {
          const dependencies = after(n).map((other) => ({ depends_on_id: other, type: 'blocks' }));
          const status = done ? 'closed' : 'open';
          return `${JSON.stringify({ id: id(n), title: title(n), status, dependencies })}\n`;
        })
        .join(''),
  ],
  yaml: [
    'tasks.yaml',
    (steps) =>
      `tasks:\n${steps
        .map(({ n, done }) => `  - title: ${title(n)}\n    completed: ${done}\n    parallel_group: ${n}\n`)
        .join('')}`,
  ],
};
