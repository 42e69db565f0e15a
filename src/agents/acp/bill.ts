import type { Prices } from '../../core/agents/agent-spec.js';
import { addUsage, countedTokens, NO_USAGE, type Usage } from '../../core/run/usage.js';
import { withEstimatedCost } from '../prices.js';
import type { Tokens, Turn, Update } from './messages.js';

/** What is known of the turn under way. */
interface TurnSoFar {
  counted: Usage;
  /** The size of the context at the last request. */
  contextTokens: number;
  /** The model has answered, so the turn has cost something. */
  hasReplied: boolean;
  hasCalledTools: boolean;
}

/** Counts what an agent says that it spends, and notes where that cannot be all. The protocol requires none of it. */
export class Bill {
  private turn?: TurnSoFar;
  private unreported?: Usage;
  private hasTokens = false;
  private ownUsd = 0;
  private estimatedUsd = 0;
  private hasOtherUnit = false;
  private readonly gaps = new Set<'no-tokens' | 'cut-short' | 'last-request'>();

  constructor(private readonly prices: Prices | undefined) {}

  beginTurn(): void {
    this.turn = { counted: NO_USAGE, contextTokens: 0, hasReplied: false, hasCalledTools: false };
  }

  update(update: Update): void {
    const { turn } = this;
    if (update.sessionUpdate === 'usage_update' && update.cost) this.addCost(update.cost);
    if (!turn) return;
    turn.hasReplied = true;
    if (update.sessionUpdate === 'usage_update') turn.contextTokens = update.used;
    else if (update.sessionUpdate !== 'agent_message_chunk') turn.hasCalledTools = true;
    // Here, thoughts are a part of the output.
    else if (update._meta) this.addTokens(turn, usageOf({ ...update._meta.usage, thoughtTokens: 0 }));
  }

  endTurn({ stopReason, usage }: Turn): void {
    const { turn } = this;
    this.turn = undefined;
    if (!turn || countedTokens(turn.counted) > 0) return;
    const total = usage ? usageOf(usage) : NO_USAGE;
    if (countedTokens(total) === 0) {
      if (stopReason !== 'cancelled') this.gaps.add('no-tokens');
      else if (turn.hasReplied) this.gaps.add('cut-short');
    } else if (turn.hasCalledTools && total.inputTokens + total.cachedTokens <= turn.contextTokens) {
      // A turn with a tool call takes two requests or more, which together read more than the last one did.
      this.gaps.add('last-request');
    }
    this.addTokens(turn, total);
  }

  /** What has been spent since the last call. */
  take(): Usage | undefined {
    const usage = this.unreported;
    this.unreported = undefined;
    return usage;
  }

  /** Each continues a sentence that starts with the agent's name. */
  warnings(): string[] {
    const { turn, gaps, ownUsd } = this;
    if (turn?.hasReplied && countedTokens(turn.counted) === 0) gaps.add('cut-short');
    const unit = this.hasOtherUnit ? ' in US dollars' : '';
    const isUnpriced = this.hasTokens && ownUsd === 0 && !this.prices;
    return [
      gaps.has('no-tokens') &&
        (ownUsd > 0
          ? 'reported a cost but no tokens, so no limit on tokens binds it'
          : `reported no tokens and no cost${unit}, so its bill is unknown, and no limit on tokens or cost binds it`),
      isUnpriced &&
        `reported no cost${unit} and has no \`prices\`, so its cost is unknown, and no limit on cost binds it`,
      gaps.has('last-request') &&
        "reported only its last request's tokens, so the count of tokens is too low",
      gaps.has('cut-short') &&
        !gaps.has('no-tokens') &&
        'reported no tokens for a turn that was cut short, so that part of its bill is unknown',
    ].filter((warning) => warning !== false);
  }

  private addTokens(turn: TurnSoFar, tokens: Usage): void {
    if (countedTokens(tokens) + tokens.cachedTokens === 0) return;
    this.hasTokens = true;
    turn.counted = addUsage(turn.counted, tokens);
    const usage = this.ownUsd > 0 ? tokens : withEstimatedCost(tokens, this.prices);
    this.estimatedUsd += usage.costUsd ?? 0;
    this.unreported = addUsage(this.unreported ?? NO_USAGE, usage);
  }

  /** The amount is the session's so far, and replaces our estimates. Zero is what an agent says when it has no prices. */
  private addCost({ amount, currency }: { amount: number; currency: string }): void {
    const isInDollars = currency.toUpperCase() === 'USD';
    this.hasOtherUnit ||= !isInDollars;
    if (!isInDollars || amount <= this.ownUsd) return;
    const costUsd = amount - this.ownUsd - this.estimatedUsd;
    this.ownUsd = amount;
    this.estimatedUsd = 0;
    this.unreported = addUsage(this.unreported ?? NO_USAGE, { ...NO_USAGE, costUsd });
  }
}

/** Agents differ in whether the input includes the cache, and the output the thoughts. The total tells which. */
function usageOf(tokens: Tokens): Usage {
  const { inputTokens, outputTokens, thoughtTokens, cachedReadTokens, cachedWriteTokens, totalTokens } =
    tokens;
  const cache = cachedReadTokens + cachedWriteTokens;
  const beyond = totalTokens - inputTokens - outputTokens;
  const holdsCache = inputTokens >= cache && (beyond === 0 || (beyond === thoughtTokens && beyond !== cache));
  const holdsThoughts = cache > 0 && beyond === cache;
  return {
    inputTokens: holdsCache ? inputTokens - cachedReadTokens : inputTokens + cachedWriteTokens,
    outputTokens: holdsThoughts ? outputTokens : outputTokens + thoughtTokens,
    cachedTokens: cachedReadTokens,
  };
}
