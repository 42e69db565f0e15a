import { listOf, oneLine, plural, stripControlCodes } from '../../base/text.js';
import { idOfIssue } from '../../core/github/plan-name.js';
import { reopeningKey } from '../../core/github/queries.js';
import { findCycle } from '../../core/plan/graph.js';
import { type Item, newItem } from '../../core/plan/item.js';
import type { State } from '../../core/state.js';
import type { Plan } from '../../plan/read.js';
import { discussionOf } from './comments.js';
import type { Issue, IssueList } from './issues.js';
import type { Landed } from './landings.js';

const MAX_TITLE_CHARACTERS = 256;
const MAX_WARNINGS = 20;

/** Where the issues' work is, by item. */
export interface Progress {
  onTarget: Map<string, Landed>;
  /** The URL of another open pull request of the fleet's that holds it. */
  elsewhere: Map<string, string>;
}

/** The issues as items. Only a title, a text and an order come from them: nothing in the text is read as a field. */
export function planOfIssues(
  list: IssueList,
  progress: Progress,
  state: State | undefined,
  issueRepository?: string,
): Plan {
  const warnings = [...list.warnings];
  const items = new Map(state ? outlastingItems(state, list).map((item) => [item.id, item]) : []);
  const read: [Issue, Item][] = [];
  for (const issue of list.issues) {
    const id = idOfIssue(issue.number);
    if (items.has(id)) continue;
    const known = state?.plan.items.get(id);
    const earlier = known?.item.issue === undefined ? undefined : known;
    const words = 'doubt' in issue.text ? earlier?.item : wordsOf(issue, issue.text, state);
    if ('doubt' in issue.text)
      warnings.push(
        `#${issue.number} ${words ? 'keeps its earlier text' : 'is left out'}: ${issue.text.doubt}`,
      );
    if (!words) continue;
    const landed = earlier?.revertedFor === undefined ? progress.onTarget.get(id) : undefined;
    // A maintainer who reopens an issue finds the work that closed it wanting. A commit's time is in whole seconds.
    const done = landed !== undefined && issue.reopenedAt <= landed.at;
    const item = newItem({
      id,
      title: words.title,
      detail: words.detail,
      done,
      issue: issue.number,
      issueRepository,
    });
    items.set(id, item);
    read.push([issue, item]);
  }

  for (const [issue, item] of read) items.set(item.id, linked(item, issue, items, progress));
  skipCycles(items);
  skipDependants(items);
  const all = [...items.values()].sort((a, b) => (a.issue ?? 0) - (b.issue ?? 0));
  for (const { issue, skipped } of all) if (skipped) warnings.push(`#${issue} is skipped: ${skipped}`);
  const more = warnings.length - MAX_WARNINGS;
  return {
    format: 'github',
    items: all,
    explicitIds: all.map(({ id }) => id),
    declaresOrder: state?.plan.declaresOrder || all.some(({ after }) => after.length > 0),
    warnings:
      more > 0 ? [...warnings.slice(0, MAX_WARNINGS), `${plural(more, 'more warning')} left out.`] : warnings,
  };
}

/** The items that stay as the run has them: those that it landed, and closed ones that are done or were reverted. */
function outlastingItems(state: State, { issues }: IssueList): Item[] {
  const open = new Set(issues.map(({ number }) => number));
  return [...state.plan.items.values()]
    .filter((itemState) => {
      const { item, landed } = itemState;
      if (item.issue === undefined) return false;
      return landed || (!open.has(item.issue) && (item.done || reopeningKey(state, itemState)));
    })
    .map(({ item }) => item);
}

/** A comment that was taken as an answer reaches the prompt as that, and not a second time here. */
function wordsOf(
  { number, comments }: Issue,
  { title, body }: { title: string; body: string },
  state: State | undefined,
): Pick<Item, 'title' | 'detail'> {
  const discussion = discussionOf(
    comments.filter(({ id, key = '' }) => !state?.github.taken.has(id) && !state?.github.settled.has(key)),
  );
  return {
    title: oneLine(title, MAX_TITLE_CHARACTERS) || `Issue ${number}`,
    detail: [stripControlCodes(body).trim(), discussion && `## Comments on the issue\n\n${discussion}`]
      .filter(Boolean)
      .join('\n\n'),
  };
}

/** An open prerequisite that the fleet cannot work on holds the item back until it is closed. */
function linked(item: Item, { links }: Issue, items: Map<string, Item>, progress: Progress): Item {
  const own = links.filter(({ repository, number }) => !repository && items.has(idOfIssue(number)));
  const outside = links
    .filter((link) => link.isOpen && !own.includes(link))
    .filter(({ repository, number }) => repository || !progress.onTarget.has(idOfIssue(number)))
    .map(({ repository = '', number }) => `${repository}#${number}`);
  const after = [...new Set(own.map(({ number }) => idOfIssue(number)))];
  const pullRequest = progress.elsewhere.get(item.id);
  const skipped = pullRequest
    ? `its work is in the open pull request ${pullRequest}`
    : outside.length > 0 && `it waits for ${listOf(outside)}, outside the plan`;
  return { ...item, after, ...(skipped && !item.done && { skipped: oneLine(skipped) }) };
}

/** GitHub allows a sub-issue to be blocked by its own parent. */
function skipCycles(items: Map<string, Item>): void {
  const open = (): Item[] => [...items.values()].filter(({ done }) => !done);
  for (let cycle = findCycle(open()); cycle; cycle = findCycle(open())) {
    const members = cycle.flatMap((id) => items.get(id) ?? []);
    const names = members.map(({ issue }) => `#${issue}`);
    const skipped = `the links of ${listOf(names, 6)} form a cycle. Remove one of them`;
    for (const item of members) items.set(item.id, { ...item, after: [], skipped });
  }
}

/** A skipped item holds nothing up by itself, so those that wait for one are skipped too. */
function skipDependants(items: Map<string, Item>): void {
  const skipped = [...items.values()].filter((item) => item.skipped !== undefined);
  for (const { id, issue } of skipped) {
    for (const other of items.values()) {
      if (other.done || other.skipped !== undefined || !other.after.includes(id)) continue;
      const item = { ...other, skipped: `it waits for #${issue}, which is skipped` };
      items.set(item.id, item);
      skipped.push(item);
    }
  }
}
