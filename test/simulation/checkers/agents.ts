import assert from 'node:assert/strict';
import type { EventOf } from '../../../src/core/events.js';
import type { Checker } from './checker.js';

const keyOf = ({ agent, role }: { agent: string; role: string }, host?: string) => `${agent} ${role} ${host}`;

/**
 * Promise 6. Only a command that exits non-zero as a worker may cost an attempt at all, and only until a third item
 * meets the same failure with no success beside it, or a second with no other attempt under way. Then every such charge is taken back.
 */
export const agentOutageCostsNoAttempt: Checker = ({ agentOutage }) => {
  const attempts = new Map<number, EventOf<'attempt-started'>>();
  const victims = new Map<number, { key: string; role: string }>();
  const charged = new Map<number, { key: string; item: string }>();
  const running = new Set<number>();
  const lastGoodStart = new Map<string, number>();
  return (fact) => {
    if (fact.type === 'attempt-started') attempts.set(fact.attempt, fact);
    if (fact.type === 'attempt-started') running.add(fact.attempt);
    if (fact.type === 'attempt-ended') running.delete(fact.attempt);
    if (fact.type === 'agent-launches' && fact.attempt !== undefined) {
      const { host, at } = attempts.get(fact.attempt);
      const key = keyOf(fact, host);
      if (fact.isDown) victims.set(fact.attempt, { key, role: fact.role });
      else victims.delete(fact.attempt);
      if (!fact.isDown) lastGoodStart.set(key, Math.max(at, lastGoodStart.get(key) ?? 0));
    }
    if (fact.type === 'supervisor-started') victims.clear();
    if (fact.type === 'agent-down') {
      for (const id of fact.refunds) assert(charged.delete(id), 'an attempt is refunded that no outage hit');
      const left = [...charged.values()].filter(({ key }) => key === keyOf(fact, fact.host));
      assert.deepEqual(left, [], 'a charge stands although its agent is known to be down');
    }
    if (fact.type !== 'attempt-ended' || fact.outcome.kind !== 'failed' || !victims.has(fact.attempt)) return;
    const { key, role } = victims.get(fact.attempt);
    assert(agentOutage.kind === 'exit' && role === 'worker', "an item is charged for its agent's own error");
    const others = [...charged.values()].filter((other) => other.key === key && other.item !== fact.item);
    const hasControl = attempts.get(fact.attempt).at <= (lastGoodStart.get(key) ?? -1);
    const items = new Set(others.map(({ item }) => item));
    assert(
      items.size <= Math.min(running.size, 1) || hasControl,
      'too many items are charged for one outage',
    );
    charged.set(fact.attempt, { key, item: fact.item });
  };
};

/** A worker that is down gets one new attempt at a time, each after a longer wait. */
export const downAgentIsProbedAlone: Checker = ({ agentOutage, policy }) => {
  const down = new Map<string | undefined, { notBefore: number; waitMs: number; probe?: number }>();
  const hosts = new Map<number, string | undefined>();
  const unreviewed = new Set<string>();
  return (fact) => {
    if (!agentOutage || agentOutage.casting.fallback) return;
    if (fact.type === 'supervisor-started' || fact.type === 'run-resumed') down.clear();
    if (fact.type === 'agent-worked' && fact.role === 'worker') down.delete(hosts.get(fact.attempt));
    if (fact.type === 'agent-down' && fact.role === 'worker') {
      const last = down.get(fact.host);
      const waitMs = last ? last.waitMs * 2 : policy.limits.backoffMs;
      if (!last || last.probe === fact.attempt) down.set(fact.host, { notBefore: fact.at + waitMs, waitMs });
    }
    if (fact.type === 'attempt-ended')
      for (const outage of down.values()) if (outage.probe === fact.attempt) outage.probe = undefined;
    if (fact.type === 'work-awaits-review') unreviewed.add(fact.item);
    if (fact.type !== 'attempt-started') return;
    hosts.set(fact.attempt, fact.host);
    const outage = down.get(fact.host);
    if (!outage || fact.kind !== 'work' || unreviewed.has(fact.item)) return;
    assert(outage.probe === undefined, 'two attempts probe one agent');
    assert(fact.at >= outage.notBefore, 'a probe starts before its back-off is over');
    outage.probe = fact.attempt;
  };
};

/** Only an agent that has never worked may stop the run, and with no stand-in it does so after a few launches. */
export const onlyAnAgentThatNeverWorkedStopsTheRun: Checker = ({ agentOutage, policy }) => {
  const worked = new Set<string>();
  const remote = new Set<number>();
  let failures = 0;
  return (fact) => {
    if (fact.type === 'attempt-started' && fact.host !== undefined) remote.add(fact.attempt);
    if (fact.type === 'agent-worked' && !remote.has(fact.attempt)) worked.add(fact.agent);
    if (fact.type === 'supervisor-started' || fact.type === 'run-resumed') failures = 0;
    if (fact.type === 'run-ending' && fact.end.cannotRun) {
      const [, agent] = /^the \w+ \((\w+)\) is failing/.exec(fact.end.reason) ?? [];
      assert(!worked.has(agent), 'an agent that has worked stops the run');
    }
    if (fact.type !== 'agent-down' || fact.host !== undefined || worked.size > 0 || remote.size > 0) return;
    failures += 1;
    assert(
      agentOutage.casting.fallback || failures <= policy.workers + 8,
      'an agent that never worked is waited for',
    );
  };
};
