import { oneLine, plural } from '../../base/text.js';
import { inertMarkdown, withoutClosings } from '../../core/github/text.js';
import { describeSource } from '../../core/mission/mission.js';
import { bodyClosing, bodyWith } from '../../core/publish/body.js';
import type { PullRequest } from '../../core/publish/events.js';
import type { End } from '../../core/run/events.js';
import type { State } from '../../core/state.js';
import type { Recorder } from '../journal/recorder.js';
import type { Gh } from './gh.js';

/** The run's report in Markdown: the current one, or with `end`, as it will read once the run has ended. */
export type Reporter = (end: End | undefined) => Promise<string>;

const MAX_TITLE_CHARACTERS = 120;

/** GitHub is asked each time which pull request the branch has, so no crash can lead to a second. */
export async function updatePullRequest(
  gh: Gh,
  recorder: Recorder,
  report: () => Promise<string>,
  /** With a plan of issues: those that the merge is to close. */
  issues?: readonly string[],
): Promise<void> {
  const { target, policy, remote } = recorder.state;
  const { id: run } = recorder.state.run;
  const recorded = remote.pullRequest;
  const recordIfChanged = ({ url, status, head }: PullRequest): void => {
    if (url !== recorded?.url || status !== recorded.status)
      recorder.record({ type: 'pr-seen', pullRequest: { url, status, head } });
  };
  const all = await gh.pullRequestsFrom(target.name);
  const found =
    all.find(({ status }) => status === 'open') ??
    all.find(({ url }) => url === recorded?.url) ??
    (recorded && { ...recorded, body: '' });
  const before = found?.body ?? '';
  const body = issues
    ? bodyWith(bodyClosing(before, issues), run, inertMarkdown(await report()))
    : bodyWith(before, run, await report());
  if (!found) {
    // A squash makes the title a commit's subject.
    const title = issues ? withoutClosings(titleOf(recorder.state)) : titleOf(recorder.state);
    const url = await gh.create(target.name, policy.push?.pr?.base ?? '', title, body);
    return recordIfChanged({ url, status: 'open' });
  }
  recordIfChanged(found);
  if (found.status === 'open' && body !== found.body) await gh.edit(found.url, body);
}

/** The title is set only when the pull request is created, so that the user's edits to it stay. */
function titleOf(state: State): string {
  const { mission } = state;
  const { items } = state.plan;
  if (mission)
    return oneLine(
      mission.kind === 'goal' ? mission.text : `Work from ${describeSource(state)}`,
      MAX_TITLE_CHARACTERS,
    );
  const [first, ...rest] = [...items.values()].filter(
    ({ status, landed }) => landed || !['landed', 'skipped'].includes(status),
  );
  const more = rest.length > 0 ? `, and ${plural(rest.length, 'more item')}` : '';
  return (
    oneLine(first?.item.title ?? `Work from ${state.plan.path}`, MAX_TITLE_CHARACTERS - more.length) + more
  );
}
