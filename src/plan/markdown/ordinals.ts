import { groupBy } from '../../base/group-by.js';

/** A title's place in a series, as in "Step 2:", "Этап 2." and "第二阶段". */
export interface Ordinal {
  /** In lower case, and empty for a bare number. */
  word: string;
  number: string;
  /** Where the rest of the title starts. */
  end: number;
}

const PHASE_WORD =
  /^(?:phase|stage|milestone|sprint|fase|faza|etapa|etap|étape|hito|meilenstein|aşama|giai đoạn|этап|фаза|етап|المرحلة|第?(?:阶段|階段|段階)|フェーズ|단계)$/;
const TASK_WORD =
  /^(?:task|tarea|tarefa|tâche|aufgabe|attività|taak|zadanie|görev|задача|任务|任務|タスク|작업|태스크)$/;
/** These number things that are alternatives, or have nothing to do with one another. */
const UNORDERED_WORD =
  /^(?:[a-ln-z]|us|item|feature|bug|issue|fix|file|module|test|case|option|alternative|approach|priority|tier|example|appendix|risk|question|scenario|track|stream|team|agent|worker|figure|table|problem|decision|opción|opção|prioridad|prioridade|priorität|priorité|вариант|приоритет|方案|问题|优先级)$/;

const MAX_CHARACTERS = 120;
const LEAD = '^(?:[^\\p{L}\\p{N}]|\\d[\\d.]*\\s(?=\\p{L}+\\s\\d))*';
const WORD = '\\p{L}[\\p{L}\\p{M}]*?';
const DIGITS = '\\p{Nd}{1,3}(?:\\.\\d{1,3})*[a-z]?';
const HAN = '[零一二三四五六七八九十]{1,3}';
const SEPARATOR = '(?:\\*\\*)?(?:\\s?[:：、．)]|\\.(?![^\\s*])|\\s[-–—]|—)(?:\\*\\*)?\\s*';
const END = `(?<gap>${SEPARATOR}|(?:\\*\\*)?(?:\\s+|$|(?=（)))`;
const FORMS = [
  `(?<word>第)\\s?(?<number>${DIGITS}|${HAN})\\s?(?<unit>阶段|階段|段階|部分|\\p{L})(?<gap>${SEPARATOR}|\\s*)`,
  `(?<word>${WORD}(?: ${WORD})??)\\s?#?(?<number>${DIGITS}|${HAN}|(?<=\\s)[IVX]{1,5})${END}`,
  `(?<number>\\d{1,3})(?<word>[^\\P{L}a-zA-Z]{1,4})${END}`,
  `(?<number>${DIGITS}|${HAN})(?<gap>${SEPARATOR}|(?<=\\.\\d+)\\s+|\\s(?=[\\p{Lu}\\p{Lo}]))`,
].map((form) => new RegExp(LEAD + form, 'u'));
/** "Phase B", "Phase One:" and "Primera fase:", which only a known word tells from any other title. */
const SPELLED_FORMS = [
  `(?<word>${WORD}) (?<number>[A-Z](?!\\p{L})|${WORD}(?=${SEPARATOR}))${END}`,
  `(?<number>${WORD}) (?<word>${WORD})(?<gap>${SEPARATOR})`,
].map((form) => new RegExp(LEAD + form, 'u'));

/** A heading may end after its number, but an item needs punctuation or a capital there: "Add 2 buttons" has no ordinal. */
export function ordinalOf(title: string, place: 'heading' | 'item'): Ordinal | undefined {
  const text = title.slice(0, MAX_CHARACTERS);
  for (const form of [...FORMS, ...(place === 'heading' ? SPELLED_FORMS : [])]) {
    const match = form.exec(text);
    if (!match?.groups) continue;
    const { word = '', unit = '', number = '', gap = '' } = match.groups;
    const ordinal = { word: (word + unit).toLowerCase(), number, end: match[0].length };
    const isKnown = isPhaseWord(ordinal) || ordinal.word === 'step';
    const hasPunctuation = /[^\s*]/.test(gap) || unit !== '';
    const rest = text.slice(ordinal.end);
    const startsTitle =
      word === ''
        ? place === 'heading' || number.includes('.')
        : /^[\p{Lu}\p{Lo}]/u.test(rest) || (isTaskWord(ordinal) && rest !== '');
    const isSetApart = hasPunctuation || startsTitle;
    const isPhrase = word.includes(' ') && (!hasPunctuation || (place === 'item' && /^[ -~]+$/.test(word)));
    if (isKnown) return ordinal;
    if (SPELLED_FORMS.includes(form) || isPhrase || (place === 'item' && !isSetApart)) continue;
    return UNORDERED_WORD.test(ordinal.word) ? undefined : ordinal;
  }
  return undefined;
}

/** Keeps the ordinals whose word comes with two or more numbers. That makes a series in any language. */
export function inSeries(ordinals: (Ordinal | undefined)[]): (Ordinal | undefined)[] {
  const byWord = groupBy(
    ordinals.flatMap((ordinal) => ordinal ?? []),
    ({ word }) => word,
  );
  const series = new Set(
    [...byWord].flatMap(([word, all]) => (all.some(({ number }) => number !== all[0]?.number) ? word : [])),
  );
  return ordinals.map((ordinal) => (ordinal && series.has(ordinal.word) ? ordinal : undefined));
}

export function isPhaseWord(ordinal: Ordinal | undefined): boolean {
  return PHASE_WORD.test(ordinal?.word ?? '');
}

export function isTaskWord(ordinal: Ordinal | undefined): boolean {
  return TASK_WORD.test(ordinal?.word ?? '');
}
