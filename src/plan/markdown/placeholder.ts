const MAX_CHARACTERS = 300;
const NEGATION = /^(?:none|nothing|no|n\/a|tbd|empty)$/;
/** Words that name no particular work: the list itself, the time, and what links them. */
const FILLER = new Set(
  `a add added all and any anything are at be been blocked blocker blockers blocking bug bugs category complete completed
  current currently defined determined discovered do done else far finished for found further has have here high identified in
  is issue issues item items iteration known later left list listed low medium milestone moment more needed new now
  open outstanding pending phase plan planned present priority progress queued recorded release remain remaining remains
  report reported required right scheduled section so sprint stage task tasks that the there this time to today todo
  todos until urgent active we week work yet`.split(/\s+/),
);
const OTHER_FORMS = [
  /^not (?:yet )?planned(?: yet)?$/,
  /^none (?:\p{L}+ed|yet|at|for|so far|right now|currently|that|remaining|left)\b/u,
  /^nothing (?:left|remaining|yet|to do|for now|planned|pending|else)\b/,
  /^tbd (?:after|once|when|until|pending|based on)\b/,
  /^(?:all|everything)(?: \w+){0,3} (?:done|completed?|finished)(?: for now)?$/,
  /^(?:add|put|list|write) (?:\w+ ){0,2}(?:tasks|items|todos) (?:here|below|as)\b/,
  /^(?:\w+ ){0,2}(?:tasks|items) (?:will be|to be|go|will) (?:added|moved|listed|appear|here)\b/,
  /^(?:to be (?:determined|defined|added|filled in)|placeholder)$/,
  /^(?:ningun[oa]|nada|nenhuma?|aucune?|rien|keine|nichts|nessun[oa]|geen|brak|(?:пока )?(?:нет|ничего))(?: (?:por ahora|por enquanto|pour le moment|pour l'instant|bisher|offen|pendiente|задач))?$/,
  /^(?:[暂暫]?[无無](?:任务|待办|待办事项)?|(?:特に|現在)?なし|(?:현재 )?없음)$/,
];

/**
 * Whether a list entry only says that there is no entry. Its first clause decides: "No open tasks right now, add
 * some" is a placeholder, and "No tests for the parser" is work.
 */
export function isPlaceholder(text: string): boolean {
  if (text.length > MAX_CHARACTERS || /^\W*(?:tbd|placeholder)\W*:|^`/i.test(text)) return false;
  const [first = ''] = text
    .toLowerCase()
    .replace(/^[^\p{L}\p{N}]+/u, '')
    .split(/[(),.;:!—–（，。]|\s-+\s/, 1);
  const clause = first.replace(/[^\p{L}\p{N}`]+$/u, '').replace(/[*_]/g, '');
  const words = clause.split(/\s+/);
  const negation = words.findIndex((word) => NEGATION.test(word));
  const lead = words.slice(0, negation).join(' ');
  const isEmpty =
    negation !== -1 &&
    /^(?:|currently|there (?:is|are)(?: currently)?)$/.test(lead) &&
    (words[negation] !== 'empty' || /^empty(?: for now)?$/.test(clause)) &&
    clause !== 'no' &&
    words.slice(negation + 1).every((word) => FILLER.has(word));
  return isEmpty || OTHER_FORMS.some((form) => form.test(clause));
}
