import { basename } from 'node:path';
import { globFromTop } from '../../../config/inner-paths.js';
import type { Item } from '../../../core/plan/item.js';

/** A loop's agent keeps its own plan, which people often leave uncommitted. */
export function loopNotesIn(folder: string): string[] {
  return ['*.md', 'progress.txt', 'prd.json', 'plans', '.ralph'].map((glob) => globFromTop(folder, glob));
}

/** Where agents are in the habit of telling the next one how far they got. */
const NOTES = [
  /(^|\/)([\w-]+[-_.])?(progress|activity|scratchpad|handoff|worklog|learnings)([-_.][\w-]+)?\.(txt|md|log)$/i,
  /(^|\/)(NOTES|TODO|STATUS|AGENTS?|CLAUDE|GEMINI|IMPLEMENTATION_PLAN|@?fix_plan)\.md$/,
  /(^|\/)\.(ralph|ralphy|ralph-tui|agent)\//,
];

export function isNotes(path: string): boolean {
  return NOTES.some((pattern) => pattern.test(path));
}

/** Whether all these files are an agent's notes, none of which the item asks for. */
export function areOnlyNotes(files: string[], item: Item): boolean {
  return files.length > 0 && files.every((path) => isNotes(path) && !namesFile(item, path));
}

export function namesFile({ id, title, detail, touches }: Item, path: string): boolean {
  return [id, title, detail, ...touches].join('\n').toLowerCase().includes(basename(path).toLowerCase());
}
