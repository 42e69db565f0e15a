import assert from 'node:assert/strict';
import type { Checker } from './checker.js';
import { PlanAsRead } from './plan-as-read.js';

const UNCOUNTED_OUTCOMES = ['interrupted', 'setup-failed', 'unavailable', 'unusable'];

/** Each machine keeps to its own number, and a host that has left has none. */
export const workers: Checker = ({ mission }) => {
  const caps = new Map<string | undefined, number>();
  const running = new Map<number, { host?: string }>();
  const fixes = new Set<string>();
  return (fact) => {
    if (fact.type === 'supervisor-started') caps.clear();
    if (fact.type === 'supervisor-started' || fact.type === 'rules-changed')
      caps.set(undefined, fact.rules.workers);
    if (fact.type === 'host-joined') caps.set(fact.host, fact.workers);
    if (fact.type === 'host-left') caps.delete(fact.host);
    if (fact.type === 'items-added' && fact.origin === 'fix') for (const { id } of fact.items) fixes.add(id);
    if (fact.type === 'attempt-ended') running.delete(fact.attempt);
    if (fact.type !== 'attempt-started') return;
    const mustStay = fact.kind !== 'work' || fixes.has(fact.item) || mission?.kind === 'loop';
    assert(!mustStay || fact.host === undefined, "work that must stay on the supervisor's machine leaves it");
    const beside = [...running.values()].filter(({ host }) => host === fact.host);
    assert(beside.length < Math.max(caps.get(fact.host) ?? 0, mustStay ? 1 : 0), 'too many workers');

    running.set(fact.attempt, fact);
  };
};

export const gateWidth: Checker = (world) => {
  const caps = new Map<string, number>();
  const running = new Map<number, string | undefined>();
  return (fact) => {
    if (fact.type === 'supervisor-started') for (const map of [caps, running]) map.clear();
    if (fact.type === 'host-joined') caps.set(fact.host, fact.gateWidth);
    if (fact.type === 'host-left') caps.delete(fact.host);
    if (fact.type === 'gate-ended' || fact.type === 'narrow-run-ended') running.delete(fact.gate);
    if (fact.type !== 'gate-started' && fact.type !== 'narrow-run-started') return;
    const cap = fact.host === undefined ? world.policy.gateWidth : (caps.get(fact.host) ?? 0);
    assert([...running.values()].filter((host) => host === fact.host).length < cap, 'too many gates at once');
    running.set(fact.gate, fact.host);
  };
};

export const batch: Checker = (world) => (fact) => {
  if (fact.type === 'gate-started') assert(fact.items.length <= world.policy.batch, 'a batch is too big');
};

export const attemptsPerItem: Checker = (world) => {
  const failures = new Map<string | undefined, number>();
  const queued = new Set<string | undefined>();
  const plan = new PlanAsRead();
  const itemOf = new Map<number, string>();
  const fail = (item: string | undefined) => failures.set(item, (failures.get(item) ?? 0) + 1);
  return (fact) => {
    if (fact.type === 'attempt-ended' && fact.outcome.kind === 'failed') fail(fact.item);
    if (fact.type === 'attempt-started') itemOf.set(fact.attempt, fact.item);
    for (const item of fact.type === 'agent-down' ? fact.refunds.map((id) => itemOf.get(id)) : [])
      failures.set(item, Math.max(0, (failures.get(item) ?? 0) - 1));
    if (fact.type === 'entry-refused' && !fact.toResolver && fact.clash === undefined) fail(fact.item);
    if (
      ['item-retried', 'item-answered', 'item-withdrawn', 'work-submitted', 'work-rejected'].includes(
        fact.type,
      ) &&
      'item' in fact
    )
      failures.delete(fact.item);
    for (const id of [...plan.note(fact), ...(fact.type === 'items-held' ? fact.items : [])])
      failures.delete(id);
    if (fact.type === 'landed') for (const { item } of fact.landing.items) failures.delete(item);
    // Finished work that was built on what a reset takes back is redone, with its attempts back.
    if (fact.type === 'attempt-ended' && ['done', 'no-change'].includes(fact.outcome.kind))
      queued.add(fact.item);
    if (fact.type === 'entry-refused') queued.delete(fact.item);
    if (fact.type === 'reset-requested') for (const id of queued) failures.delete(id);
    if (fact.type === 'plan-revised') failures.delete(fact.split);
    if (fact.type === 'attempt-started' && fact.kind === 'work') {
      assert((failures.get(fact.item) ?? 0) < world.policy.limits.attempts, 'too many attempts at an item');
    }
  };
};

export const budgets: Checker = (world) => {
  const spent = { runAttempts: 0, tokens: 0, costUsd: 0 };
  return (fact) => {
    if (fact.type === 'usage-reported') {
      spent.tokens += fact.usage.inputTokens + fact.usage.outputTokens;
      spent.costUsd += fact.usage.costUsd ?? 0;
    }
    if (fact.type === 'attempt-ended' && UNCOUNTED_OUTCOMES.includes(fact.outcome.kind))
      spent.runAttempts -= 1;
    if (fact.type === 'agent-down') spent.runAttempts -= fact.refunds.length;
    if (fact.type !== 'attempt-started') return;
    for (const limit of ['runAttempts', 'tokens', 'costUsd'] as const) {
      assert(
        spent[limit] < (world.policy.limits[limit] ?? Infinity),
        `an attempt starts past limits.${limit}`,
      );
    }
    spent.runAttempts += 1;
  };
};

/** The user who deletes a follow-up from the plan makes room for another. */
export const followUps: Checker = (world) => {
  const added = new Set<string>();
  let listed: string[] = [];
  return (fact) => {
    if (fact.type === 'plan-read') {
      for (const id of listed) if (!fact.ids.includes(id)) added.delete(id);
      listed = fact.ids;
    }
    if (fact.type === 'plan-revised') for (const { id } of fact.revision.remove) added.delete(id);
    if (fact.type !== 'items-added' || fact.origin !== 'follow-up') return;
    for (const { id } of fact.items) added.add(id);
    assert(added.size <= world.policy.limits.followUps, 'too many follow-ups');
  };
};
