import { messageOf } from '../../base/user-error.js';
import type { Failure } from '../../core/attempts/outcome.js';
import type { HunkChoice } from '../../core/conflicts/hunks.js';
import type { ConflictedFile, ConflictSession } from '../../core/conflicts/session.js';
import { linesOf } from '../../report/terminal/layout.js';
import { type Line, span } from '../../report/terminal/line.js';
import { diffTone } from '../../report/terminal/tones.js';
import { clamp } from '../parts/cursor.js';
import { Dialogue } from '../parts/dialogue.js';
import { helpPager } from '../parts/help.js';
import { laidOutText, Pager } from '../parts/pager.js';
import { choicePrompt, textPrompt } from '../parts/prompt.js';
import type { Screen } from '../screen.js';
import type { Size } from '../terminal.js';
import type { Press } from '../use-keys.js';
import { hunkLines, sideLines } from './hunk-lines.js';
import { keyGroupsOf } from './keys.js';

const CHOICES: Record<string, HunkChoice> = { o: 'ours', t: 'theirs', b: 'both' };

/** What the large frame shows. */
export interface Body {
  title: Line;
  pager: Pager;
}

export interface ConflictShell extends Pick<Screen, 'suspend'> {
  redraw(): void;
  /** With the run's reply, unless the conflict is left for later. */
  leave(reply?: string): void;
}

/** Where the user is in a conflict, and what each key does. The components draw it. */
export class ConflictView {
  readonly dialogue = new Dialogue();
  files: ConflictedFile[] = [];
  selected = 0;
  body: Body = { title: [], pager: pagerOf(() => []) };
  /** The keys, or the last failure in full, over the whole screen. */
  overlay: Body | undefined;
  private hunk = 0;
  private isPreview = false;
  private isOver = false;
  /** Keys can come faster than git answers, and each must act on the result of the one before. */
  private turn = Promise.resolve();

  constructor(
    readonly session: ConflictSession,
    private readonly shell: ConflictShell,
  ) {
    if (session.notice) this.dialogue.say(session.notice, 'warn');
    this.enqueue(() => this.reload());
  }

  get openFiles(): number {
    return this.files.filter(({ isResolved }) => !isResolved).length;
  }

  press(press: Press): void {
    this.enqueue(async () => {
      if (this.dialogue.press(press)) return;
      if (this.overlay) this.overlay = this.overlay.pager.press(press.name) ? this.overlay : undefined;
      else await this.act(press.name);
    });
  }

  private async act(key: string): Promise<void> {
    const { session, shell, dialogue } = this;
    const file = this.files[this.selected];
    const choice = CHOICES[key.toLowerCase()];
    if (choice && file) return this.take(file, choice, key === key.toLowerCase());
    switch (key) {
      case 'q':
      case 'escape':
      case 'ctrl-c':
        return this.leave();
      case 'enter':
        dialogue.say('Checking the resolution…', 'accent');
        shell.redraw();
        return this.leave(await session.submit());
      case 'tab':
      case 'shift-tab':
        return this.moveToFile(key === 'tab' ? 1 : -1);
      case 'right':
      case 'left':
        return this.moveToHunk(key === 'right' ? 1 : -1);
      case 'p':
        this.isPreview = !this.isPreview;
        return this.show();
      case 'u':
        return this.undo();
      case 'U':
        return (
          file &&
          this.confirm(`Put ${file.label} back in conflict? What it holds now is kept.`, 'start over', () =>
            this.startOver(file),
          )
        );
      case 'e':
        return file && this.handOver(() => session.edit(file.path));
      case 'm':
        return file && this.handOver(() => session.mergetool(file.path));
      case 's':
        return this.handOver(() => session.shell());
      case 'a':
      case 'r':
      case 'x':
        return this.giveUp(key);
      case '?':
        this.overlay = { title: [span('Keys', 'strong')], pager: helpPager(keyGroupsOf(session)) };
        return;
      case '!':
        this.overlay = session.failure && failureBody(session.failure);
        return;
      default:
        this.body.pager.press(key);
    }
  }

  private async take(file: ConflictedFile, choice: HunkChoice, isOneHunk: boolean): Promise<void> {
    if (file.isResolved)
      return this.dialogue.say('This file is resolved. Press u to undo, or U to start it over.', 'warn');
    if (this.isPreview)
      return this.dialogue.say('This is the preview. Press p to go back to the conflict.', 'warn');
    await (isOneHunk && file.hunks.length > 0
      ? this.session.takeHunk(file.path, this.hunk, choice)
      : this.session.takeFile(file.path, choice));
    await this.reload();
  }

  private async undo(): Promise<void> {
    const path = await this.session.undo();
    if (path === undefined)
      return this.dialogue.say(
        'No choice is left to undo. Your own edits stay: U starts a file over.',
        'warn',
      );
    this.selected = this.files.findIndex((file) => file.path === path);
    await this.reload();
  }

  private async startOver({ path }: ConflictedFile): Promise<void> {
    const kept = await this.session.startOver(path);
    await this.reload();
    this.dialogue.say(`Press u to have it back. It is also kept on ${kept}`, 'accent');
  }

  private async handOver(program: () => Promise<void>): Promise<void> {
    await this.shell.suspend(program).finally(() => this.reload());
  }

  private giveUp(key: 'a' | 'r' | 'x'): void {
    const { session, dialogue } = this;
    const end = (ending: () => Promise<string>) => async (): Promise<void> => this.leave(await ending());
    if (!session.isItem)
      dialogue.say('This conflict is not with an item, so only you can resolve it.', 'warn');
    else if (key === 'r')
      this.confirm(
        'Drop this work, and have an agent do the item again on the green tip?',
        'redo',
        end(session.redo),
      );
    else if (key === 'x') this.confirm('Skip the item, and leave it undone?', 'skip', end(session.skip));
    else if (!session.hasResolver)
      dialogue.say(
        'No resolver agent can take this. Name one under roles.resolver in supervise.yaml.',
        'warn',
      );
    else
      dialogue.ask(
        textPrompt('Hint for the agent:', (hint) => this.enqueue(end(() => session.askResolver(hint)))),
      );
  }

  private confirm(question: string, label: string, task: () => Promise<void>): void {
    this.dialogue.ask(choicePrompt(question, [{ key: 'y', label, choose: () => this.enqueue(task) }]));
  }

  private moveToFile(step: number): Promise<void> {
    // From the preview, the first step only leaves it.
    if (!this.isPreview) this.selected = (this.selected + step + this.files.length) % this.files.length || 0;
    this.isPreview = false;
    this.hunk = 0;
    return this.show();
  }

  private moveToHunk(step: number): Promise<void> {
    const count = this.files[this.selected]?.hunks.length ?? 0;
    this.hunk = count === 0 ? 0 : (this.hunk + step + count) % count;
    return this.show();
  }

  /** Stays on the file while it has something left, then goes to the next that does, and at last to the preview. */
  private async reload(): Promise<void> {
    const files = await this.session.files();
    const order = files.map((_, index) => (this.selected + index) % files.length);
    const next = order.find((index) => !files[index]?.isResolved);
    const selected = next ?? this.selected;
    const hunk =
      selected === this.selected ? clamp(this.hunk, 0, (files[selected]?.hunks.length ?? 0) - 1) : 0;
    Object.assign(this, { files, selected, hunk, isPreview: next === undefined });
    await this.show();
  }

  private async show(): Promise<void> {
    const { session } = this;
    const file = this.isPreview ? undefined : this.files[this.selected];
    if (!file || file.isResolved) {
      const diff =
        file?.kind === 'lock file'
          ? 'It is made again from the manifests when you send the resolution.'
          : await session.preview(file?.path);
      const title = file
        ? [span(file.label, 'strong'), span('  resolved, against the green line', 'faint')]
        : [span('Preview', 'strong'), span('  what lands on the green line', 'faint')];
      this.body = {
        title,
        pager: pagerOf(() => linesOf(diff || 'The same as on the green line.', diffTone)),
      };
      return;
    }
    const hunk = file.hunks[this.hunk];
    const authors = { ours: await session.oursBy(file.path, hunk && this.hunk), theirs: session.name };
    if (hunk) {
      const title = [
        span(`Hunk ${this.hunk + 1} of ${file.hunks.length}`, 'strong'),
        span(`  ${file.label}:${hunk.line}`),
      ];
      this.body = { title, pager: pagerOf((size) => hunkLines(hunk, authors, size)) };
      return;
    }
    const sides = await session.sides(file.path);
    this.body = {
      title: [span('Take a side', 'strong'), span(`  ${file.label}`)],
      pager: pagerOf((size) => sideLines(sides, authors, size)),
    };
  }

  private leave(reply?: string): void {
    this.isOver = true;
    this.shell.leave(reply);
  }

  private enqueue(task: () => Promise<void>): void {
    this.turn = this.turn
      .then(() => (this.isOver ? undefined : task()))
      .catch((error: unknown) => this.dialogue.say(messageOf(error), 'bad'))
      .then(() => this.shell.redraw());
  }
}

export function failureBody({ reason, evidence = '' }: Failure): Body {
  return {
    title: [span('The last resolution did not land', 'bad')],
    pager: pagerOf(() => [...linesOf(reason, 'bad'), ...linesOf(evidence)]),
  };
}

function pagerOf(layOut: (size: Size) => Line[]): Pager {
  return new Pager(laidOutText(layOut));
}
