import { oneLine, stripControlCodes } from '../../../base/text.js';
import type { Claim } from '../../../core/attempts/events.js';
import type { Wording } from '../../../core/attempts/wording.js';
import type { Snapshot } from '../../../git/snapshot.js';

const MAX_SUMMARY_CHARACTERS = 2000;
const MAX_FOOTERS = 20;
const FOOTER = /^(?:BREAKING CHANGE|[A-Za-z][\w-]*)(?:: | #\d)/;

interface ParsedMessage {
  subject: string;
  body: string;
  footers: string[];
}

/** What was done, in its author's words. */
export function describeWork(
  claim: Claim | undefined,
  { messages }: Pick<Snapshot, 'messages'>,
): { summary: string; wording?: Wording } {
  const commits = messages.map((message) => parseMessage(stripControlCodes(message)));
  const only = commits.length === 1 ? commits[0] : undefined;
  // A conventional commit marks a breaking change in its subject, which must not get lost among later commits.
  const main = commits.find(({ subject }) => /^\w+(\(.*\))?!:/.test(subject)) ?? commits[0];
  const subject = only?.subject || oneLine(claim?.answer.subject ?? '') || main?.subject;
  const note = stripControlCodes(claim?.answer.note?.trim() || withoutAnswer(claim?.message ?? ''));
  const steps = commits.filter((commit) => commit.subject !== subject).map((commit) => `- ${commit.subject}`);
  const prose = only?.body || [note, only ? '' : main?.body].filter(Boolean).join('\n\n');
  const words = [prose.slice(0, MAX_SUMMARY_CHARACTERS), steps.join('\n')].filter(Boolean).join('\n\n');
  const footers = [...new Set(commits.flatMap((commit) => commit.footers))].slice(0, MAX_FOOTERS);
  return {
    summary: words,
    wording: subject || footers.length > 0 ? { subject, footers } : undefined,
  };
}

/** Footers are the closing paragraphs that start with one. A line that starts no footer continues the one before. */
function parseMessage(message: string): ParsedMessage {
  const [head = '', ...paragraphs] = message.trim().split(/\n\s*\n/);
  const start = paragraphs.findLastIndex((paragraph) => !FOOTER.test(paragraph)) + 1;
  const footers: string[] = [];
  for (const line of paragraphs.slice(start).flatMap((paragraph) => paragraph.split('\n')))
    footers.push(FOOTER.test(line) ? line : `${footers.pop()}\n${line}`);
  return {
    subject: oneLine(head),
    body: paragraphs.slice(0, start).join('\n\n'),
    footers: footers.map((footer) => footer.slice(0, MAX_SUMMARY_CHARACTERS)),
  };
}

function withoutAnswer(text: string): string {
  return text.replace(/(^|\n)(```(json)?\s*)?\{\s*"(outcome|subject|note)"[\s\S]*$/, '').trim();
}
