import assert from 'node:assert/strict';
import { BAR_HASH, jurySize } from '../model/gauntlet.js';
import { improvementsTo } from '../model/repository.js';
import type { Fact } from '../model/world.js';
import type { Checker } from './checker.js';

type Answer = Extract<Fact, { type: 'critic-answers' }>;

/** Counted from what the critics really said, and from the folder in which each saw ours. */
export const winsNeedBothOrdersAndConfirmation: Checker = (world) => {
  const heard: Answer[] = [];
  return (fact) => {
    if (fact.type === 'critic-answers') heard.push(fact);
    if (fact.type !== 'piece-judged') return;
    const inFavour = heard.filter((answer) => answer.trial === fact.trial && choosesOurs(answer));
    const inJury = (folder: string) =>
      inFavour.filter(({ stage, ours }) => stage !== 'confirming' && ours === folder).length * 2 >
      jurySize(world, 'first');
    const isConfirmed =
      inFavour.filter(({ stage }) => stage === 'confirming').length * 2 > jurySize(world, 'confirming');
    const isWon = inJury('A') && inJury('B') && isConfirmed;
    assert.equal(fact.judgement.verdict === 'won', isWon, "the verdict is not the critics'");
  };
};

export const onlyANewCaptureWins: Checker = ({ mission }) => {
  const captures = new Map<number, string>();
  const measured = new Set<number>();
  const lost = new Set<string>();
  return (fact) => {
    if (fact.type === 'ours-captured') captures.set(fact.trial, fact.hash);
    if (fact.type === 'metrics-hold') measured.add(fact.trial);
    if (fact.type !== 'piece-judged' || mission?.kind !== 'gauntlet') return;
    const hash = captures.get(fact.trial);
    if (fact.judgement.verdict !== 'won') return void lost.add(`${fact.piece} ${hash}`);
    assert(hash !== undefined && hash !== BAR_HASH, 'a piece wins with no capture of its own');
    assert(!lost.has(`${fact.piece} ${hash}`), 'a capture that has lost before wins');
    const { measure } = mission.pieces.find(({ id }) => id === fact.piece);
    assert(!measure || measured.has(fact.trial), 'a piece wins though its metrics do not hold');
  };
};

export const piecesKeepToTheirRounds: Checker = ({ mission }) => {
  const granted = new Set<string>();
  return (fact) => {
    if (fact.type === 'item-retried' || fact.type === 'item-answered' || fact.type === 'work-submitted')
      granted.add(fact.item);
    if (fact.type !== 'attempt-started' || mission?.kind !== 'gauntlet') return;
    const before = Number(/\.round-(\d+)$/.exec(fact.item)?.[1]) - 1;
    if (before > 0 && before % mission.rounds === 0)
      assert(granted.has(fact.item), 'a piece goes on past its rounds');
  };
};

/** A won piece is not judged again for later work on others, but its own improvements must still be there. */
export const achievedMeansEveryPieceWon: Checker = ({ mission, repository }) => {
  const commits = new Map<number, string>();
  const wonAt = new Map<string, string | undefined>();
  const skipped = new Set<string>();
  const tests: string[] = [];
  const wonUnbuilt = new Set<string>();
  return (fact) => {
    if (mission?.kind !== 'gauntlet') return;
    if (fact.type === 'trial-started') commits.set(fact.trial.id, fact.trial.commit);
    if (fact.type === 'piece-judged') {
      const isWon = fact.judgement.verdict === 'won';
      wonAt.set(fact.piece, isWon ? commits.get(fact.trial) : undefined);
      if (isWon && fact.round === 0) wonUnbuilt.add(fact.piece);
    }
    if (fact.type === 'items-added')
      tests.push(...fact.items.map(({ id }) => id).filter((id) => id.includes('.test-')));
    if (fact.type === 'item-skipped') skipped.add(fact.item);
    if (fact.type === 'item-retried') skipped.delete(fact.item);
    if (fact.type !== 'run-ended' || fact.end.state !== 'achieved') return;

    assert(wonUnbuilt.size * 2 <= mission.pieces.length, 'achieved before a critic that is too soft');
    const landed = repository.itemsIn(repository.green);
    for (const { id } of mission.pieces) {
      const isOwn = (item: string) => item.startsWith(`${id}.`);
      if ([...skipped].some(isOwn)) continue;
      const commit = wonAt.get(id);
      assert(commit, 'achieved, with a piece that has not won');
      assert.deepEqual(
        new Set(improvementsTo(id, repository.tree(repository.green))),
        new Set(improvementsTo(id, repository.tree(commit))),
        'achieved, and the piece is not the one that won',
      );
      assert(
        tests.filter(isOwn).every((test) => landed.includes(test)),
        'achieved, with a scenario untested',
      );
    }
  };
};

function choosesOurs({ answers, ours }: Answer): boolean {
  const count = (side: string) => answers.filter((answer) => answer === side).length;
  return count('silent') <= answers.length * 0.4 && count(ours) > count(ours === 'A' ? 'B' : 'A');
}
