import assert from 'node:assert/strict';
import type { Checker } from './checker.js';

export const onlyTheTargetIsPushed: Checker = ({ repository }) => {
  const held = new Set([repository.target]);
  return (fact) => {
    if (fact.type === 'target-moved' && fact.commit) held.add(fact.commit);
    if (fact.type !== 'fleet-moves') return;
    if (fact.branch === 'target') held.add(fact.to);
    if (fact.branch === 'remote')
      assert(
        held.has(fact.to) || repository.contains(repository.target, fact.to),
        'what is pushed was never the target',
      );
  };
};

/** Of the commits that the fleet saw on the remote. */
export const droppedStaysDropped: Checker = ({ repository }) => {
  const seen = new Set<string>();
  return (fact) => {
    if ((fact.type === 'remote-seen' || fact.type === 'pushed') && fact.commit)
      for (const commit of repository.history(fact.commit)) seen.add(commit);
    if (fact.type !== 'fleet-moves' || fact.branch !== 'remote') return;
    const before = repository.history(fact.from);
    const added = [...repository.history(fact.to)].filter((commit) => !before.has(commit));
    assert(!added.some((commit) => seen.has(commit)), 'a dropped commit is pushed again');
  };
};

export const achievedMeansPublished: Checker = (world) => {
  let seen: string | null = null;
  let reported: string | undefined;
  let reporting: string | undefined;
  return (fact) => {
    if (fact.type === 'remote-seen' || fact.type === 'pushed') seen = fact.commit;
    if (fact.type === 'pr-update-started') reporting = fact.end?.state;
    if (fact.type === 'pr-update-ended' && !fact.trouble) reported = reporting;
    const { push } = world.policy;
    const { green } = world.repository;
    if (fact.type !== 'run-ended' || fact.end.state !== 'achieved' || !push || green === push.pr?.fork)
      return;
    assert.equal(seen, green, 'achieved, with work unpublished');
    if (push.pr) assert.equal(reported, 'achieved', 'achieved, and the pull request does not say so');
  };
};
