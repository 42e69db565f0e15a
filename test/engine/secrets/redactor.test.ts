import fc from 'fast-check';
import { expect, test } from 'vitest';
import { secretsAmong } from '../../../src/engine/secrets/find-secrets.js';
import { Redactor } from '../../../src/engine/secrets/redactor.js';

const SECRETS = ['k3y-k3y-01', 'k3y-k3y-01-longer', 'pä"ss\\w0rd$&'];

function streamed(chunks: Buffer[]) {
  const out = [];
  const stream = new Redactor(SECRETS).stream((chunk) => out.push(chunk));
  chunks.forEach(stream.write);
  stream.end();
  return Buffer.concat(out).toString();
}

test('a stream reads the same wherever its chunks end', () => {
  const piece = fc.constantFrom(...SECRETS, 'k3y-', '01', 'ü', '\n', 'pä');
  const property = fc.property(fc.array(piece), fc.array(fc.nat(80)), (pieces, ends) => {
    const bytes = Buffer.from(pieces.join(''));
    const cuts = [0, ...ends.sort((a, b) => a - b)];
    const text = streamed(cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1])));
    expect(text).toBe(new Redactor(SECRETS).data(pieces.join('')));
    for (const secret of SECRETS) expect(text).not.toContain(secret);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('only what may start a secret is held back', () => {
  const out = [];
  new Redactor(SECRETS).stream((chunk) => out.push(String(chunk))).write(Buffer.from('line\nk3y-'));
  expect(out).toEqual(['line\n']);
});

test('a stream of JSON stays JSON', () => {
  const line = JSON.stringify({ text: `a ${SECRETS[2]} b` });
  expect(JSON.parse(streamed([Buffer.from(line)]))).toEqual({ text: 'a [secret] b' });
});

test('a key of several lines is found line by line', () => {
  const line = 'Qm9keU9mVGhlS2V5MDEyMzQ1Njc4OQ==';
  expect(new Redactor([`-- start --\n${line}\n-- end --`]).data(`2\t${line}`)).toBe('2\t[secret]');
});

test.each([
  ['ANTHROPIC_API_KEY', 'plainword', 'plainword'],
  ['GITHUB_TOKEN', ' t0ken-value\n', 't0ken-value'],
  ['PGPASSWORD', 'hunter2hunter2', 'hunter2hunter2'],
  ['AWS_SECRET_ACCESS_KEY', 'wJalr/K7MDENG/bPxRfi', 'wJalr/K7MDENG/bPxRfi'],
  ['DATABASE_URL', 'postgres://app:s3cr3t-pw@db/app', 's3cr3t-pw'],
  ['DATABASE_URL', 'postgres://postgres:postgres@db/app', undefined],
  ['DB_PASSWORD', 'postgres', undefined],
  ['API_KEY', 'a1b2', undefined],
  ['TOKEN_TTL', '86400000', undefined],
  ['SSH_AUTH_SOCK', '/tmp/ssh-a1/agent.12', undefined],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/etc/app/key.json', undefined],
  ['NEXT_PUBLIC_MAPS_KEY', 'pk.1234abcd', undefined],
  ['GIT_AUTHOR_EMAIL', 'test@example.com', undefined],
])('the secret in %s=%j is %s', (name, value, secret) => {
  expect(secretsAmong({ [name]: value })).toEqual(secret ? [secret] : []);
});

test("an event's ids, refs and paths stay whole, and its free text does not", () => {
  const work = { commit: 'c', ref: 'refs/a-k3y-k3y-01', files: ['docs/k3y-k3y-01.md'] };
  const event = { type: 'work-saved', attempt: 1, work, summary: 'Used k3y-k3y-01' } as const;
  expect(new Redactor(SECRETS).event(event)).toEqual({ ...event, summary: 'Used [secret]' });
});

test("an item's id stays whole in an agent's output, wherever the chunks end", () => {
  const redactor = new Redactor(SECRETS);
  redactor.spare(['rotate-k3y-k3y-01-now', 'other']);
  const text = 'after rotate-k3y-k3y-01-now, not rotate-k3y-k3y-01';
  for (let cut = 0; cut < text.length; cut++) {
    const out = [];
    const stream = redactor.stream((chunk) => out.push(chunk));
    for (const part of [text.slice(0, cut), text.slice(cut)]) stream.write(Buffer.from(part));
    stream.end();
    expect(out.join('')).toBe('after rotate-k3y-k3y-01-now, not rotate-[secret]');
  }
});
