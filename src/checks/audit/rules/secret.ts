import type { Finding } from '../../../core/attempts/findings.js';
import type { FileChange, FileVersion } from '../diff.js';
import { findAdded, type Hit, lineFinder } from '../hits.js';
import { isTestOrExample } from '../paths.js';

const FORMATS: Record<string, RegExp> = {
  'an AWS access key': /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g,
  'a GitHub token': /\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})/g,
  'a GitLab token': /\bglpat-[\w-]{20,255}/g,
  'an Anthropic key': /\bsk-ant-[\w-]{32,255}/g,
  'an OpenAI key': /\bsk-(?:(?:proj|svcacct|admin)-[\w-]{40,255}|[A-Za-z0-9]{48}\b)/g,
  'a Slack token': /\bxox[abprs]-\d[A-Za-z0-9-]{20,255}/g,
  'a Stripe key': /\b[sr]k_live_[A-Za-z0-9]{20,255}/g,
  'an npm token': /\bnpm_[A-Za-z0-9]{36}\b/g,
  'a PyPI token': /\bpypi-AgE[\w-]{50,255}/g,
  'a private key': /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn]){1,40}[A-Za-z0-9+/]{40,255}/g,
};

/** Browser keys are public by design, and a password may be a local default. */
const DOUBTFUL_FORMATS: Record<string, RegExp> = {
  'a Google API key': /\bAIza[\w-]{35}/g,
  'a password or key':
    /(?:password|secret|token|api_?key)["']? ?[:=] ?["'](?=[A-Za-z]{0,99}\d)[\w+/=-]{24,255}["']/gi,
};

const LOOKS_MADE_UP = /example|dummy|fake|sample|placeholder|your|x{5}|0{6}|123456|abcdef/i;

/** A shorter value, such as `true` or a port, would match honest text. */
const MIN_KNOWN_CHARACTERS = 8;

/** Text in the form of a credential. */
export function credentialPatterns(changes: FileChange[]): Finding[] {
  return findAdded('secret', changes, (file) => [
    ...scan(file, FORMATS, !isTestOrExample(file.path)),
    ...scan(file, DOUBTFUL_FORMATS, false),
  ]);
}

function scan({ text }: FileVersion, formats: Record<string, RegExp>, mayBeCertain: boolean): Hit[] {
  return Object.entries(formats).flatMap(([name, format]) =>
    [...text.matchAll(format)].map(({ 0: value, index }) => ({
      offset: index + value.length - 1,
      identity: value,
      message: `what looks like ${name} was added`,
      isCertain: mayBeCertain && !LOOKS_MADE_UP.test(value),
    })),
  );
}

/** Values known to be secret, in any file or name that did not hold them before. An allowed one is still reported. */
export function knownSecrets(
  changes: FileChange[],
  secrets: string[],
  allowable: string[],
  isAllowed: boolean,
): Finding[] {
  // Allowing the rule for a project's fixtures must not let a provider's real token through.
  const mayPass = searchableSecrets(allowable).filter((value) => !isIssuedToken(value));
  return searchableSecrets(secrets).flatMap((value) => {
    const isCertain = !(isAllowed && mayPass.includes(value));
    const message = mayPass.includes(value)
      ? `a secret value from a copied .env file was added${isAllowed ? ', as allowed' : ': use another, unless the item allows `secret`'}`
      : "one of this run's secret values was added";
    return changes.flatMap(({ path, before, after }): Finding[] => {
      if (!after || before?.text.includes(value)) return [];
      const offset = after.text.indexOf(value);
      if (offset < 0 && (before || !path.includes(value))) return [];
      const line = offset < 0 ? undefined : lineFinder(after.text)(offset);
      return [{ rule: 'secret', path, line, message, isCertain }];
    });
  });
}

function isIssuedToken(value: string): boolean {
  return !LOOKS_MADE_UP.test(value) && Object.values(FORMATS).some((format) => value.search(format) >= 0);
}

/** Masks known secrets and anything shaped like a credential, in text that quotes the diff. */
export function redact(text: string, secrets: string[]): string {
  const patterns = [
    ...searchableSecrets(secrets),
    ...Object.values(FORMATS),
    ...Object.values(DOUBTFUL_FORMATS),
  ];
  return patterns.reduce<string>((rest, pattern) => rest.replaceAll(pattern, '[secret]'), text);
}

function searchableSecrets(secrets: string[]): string[] {
  return [...new Set(secrets.map((value) => value.trim().replaceAll('\r\n', '\n')))]
    .filter((value) => value.length >= MIN_KNOWN_CHARACTERS)
    .sort((a, b) => b.length - a.length);
}
