import { messageOf } from '../base/user-error.js';
import { runClock } from '../core/run/clock.js';
import type { Command } from '../core/run/commands.js';
import { ACTIONS, askToQuit } from './actions.js';
import type { FleetClient } from './client.js';
import { Detail } from './detail/detail.js';
import { fit, gap, type Line, span, type Tone } from '../report/terminal/line.js';
import { wrap } from '../report/terminal/width.js';
import { drawFooter, footerRows, type Hint } from './footer.js';
import { drawHeader } from './header.js';
import { Overview } from './overview.js';
import type { Subject } from './panels/panel.js';
import { type Prompt, textPrompt } from './prompt.js';
import type { Screen } from './screen.js';
import type { Size } from './terminal.js';
import type { Press } from './use-keys.js';

const MESSAGE_MS = 6000;
const MAX_MESSAGE_ROWS = 3;
const SMALLEST: Size = { columns: 40, rows: 12 };

/** What the view needs of the screen that it is on. */
export interface ViewShell extends Pick<Screen, 'suspend'> {
  redraw(): void;
  leave(): void;
}

/** What is on the screen, and what each key does. */
export class FleetView {
  readonly overview: Overview;
  isHelpOpen = false;
  private detail: Detail | undefined;
  private prompt: Prompt | undefined;
  private message: { text: string; tone: Tone; until: number } | undefined;
  /** Commands go one at a time, so that `+++` adds three workers. */
  private pending = Promise.resolve();

  constructor(
    readonly client: FleetClient,
    readonly shell: ViewShell,
  ) {
    this.overview = new Overview(client);
  }

  get subject(): Subject {
    return this.detail?.subject ?? this.overview.subject;
  }

  press(press: Press): void {
    const { name } = press;
    const action = ACTIONS.find(({ key, aliases }) => key === name || aliases?.includes(name));
    this.message = undefined;
    if (this.prompt) {
      if (this.prompt.press(press) === 'done') this.prompt = undefined;
    } else if (this.isHelpOpen || name === '?') this.isHelpOpen = !this.isHelpOpen;
    else if (name === 'q' || name === 'ctrl-c') askToQuit(this);
    else if (name === '/') this.askToSearch();
    else if (action?.label(this)) action.run(this);
    else if (action?.whenUnavailable) this.say(action.whenUnavailable, 'warn');
    else if (this.detail && name === 'escape') this.detail = undefined;
    else if (this.detail) this.detail.press(name);
    else if (name === 'enter') this.open(this.subject);
    else this.overview.press(name);
  }

  /** Exactly the screen's rows. */
  draw({ columns, rows }: Size, now: number): Line[] {
    this.overview.refresh(now);
    const header = drawHeader(
      this.client,
      this.overview.needs.length,
      columns,
      runClock(this.client.state, now),
    );
    const foot = this.prompt?.draw(columns) ?? [
      ...this.drawMessage(columns, now),
      ...drawFooter(this.hints(), columns),
    ];
    const size = { columns, rows: rows - header.length - footerRows(columns) };
    const isTooSmall = columns < SMALLEST.columns || rows < SMALLEST.rows;
    const body = isTooSmall
      ? [fit([span(' Too small for more.', 'faint')], columns)]
      : (this.detail ?? this.overview).draw(size);
    // A prompt or a message covers the body's last rows, so that nothing jumps.
    const upper = [...header, ...body];
    return [
      ...Array.from(
        { length: Math.max(0, rows - foot.length) },
        (_, index) => upper[index] ?? [gap(columns)],
      ),
      ...foot.slice(-rows).map((line) => fit(line, columns)),
    ];
  }

  ask(prompt: Prompt): void {
    this.prompt = prompt;
  }

  send(command: Command): void {
    this.perform(() => this.client.send(command));
  }

  scale(step: number): void {
    this.perform(() => this.client.send({ name: 'scale', workers: this.client.state.policy.workers + step }));
  }

  /** Gives the terminal to another program. */
  handOverTerminal(task: () => Promise<string>): void {
    this.perform(() => this.shell.suspend(task));
  }

  private perform(task: () => Promise<string>): void {
    this.pending = this.pending.then(task).then(
      (reply) => this.say(reply, 'accent'),
      (error) => this.say(messageOf(error).replace('\n', '. '), 'bad'),
    );
  }

  private say(text: string, tone: Tone): void {
    this.message = { text, tone, until: Date.now() + MESSAGE_MS };
    this.shell.redraw();
  }

  private open({ item, gate, need }: Subject): void {
    if (item === undefined && gate === undefined && !need) return;
    this.detail = new Detail(this.client, { item, gate, need }, () => this.shell.redraw());
  }

  private askToSearch(): void {
    const { detail, overview } = this;
    const filter = (text: string): void => {
      overview.filter = text;
      overview.focus = 'plan';
    };
    this.ask(
      detail
        ? textPrompt('Search for:', (text) => detail.pager.search(text))
        : textPrompt('Show the items whose state, id or title holds:', filter),
    );
  }

  private drawMessage(columns: number, now: number): Line[] {
    const { text = '', tone, until = 0 } = this.message ?? {};
    if (now > until || text === '') return [];
    const rows = wrap(span(text).text, columns - 2).slice(0, MAX_MESSAGE_ROWS);
    return [[span('─'.repeat(columns), tone)], ...rows.map((row) => [span(` ${row}`, tone)])];
  }

  private hints(): Hint[] {
    const { detail, overview } = this;
    const actions = ACTIONS.map((action) => ({ key: action.key, label: action.label(this) }));
    const ways = detail
      ? [
          { key: 'esc', label: 'back' },
          { key: 'tab', label: 'next tab' },
          { key: '/', label: 'search' },
          { key: 'n N', label: detail.pager.query !== '' && 'match' },
          { key: 'f', label: detail.pager.text.isLog && (detail.pager.isFollowing ? 'hold' : 'follow') },
          { key: '[ ]', label: detail.hasPages && 'older, newer' },
        ]
      : [
          { key: 'esc', label: (overview.isZoomed || overview.filter !== '') && 'show all' },
          { key: 'enter', label: 'open' },
          { key: 'tab', label: 'panel' },
        ];
    const extras = detail
      ? []
      : [
          { key: '/', label: 'filter' },
          { key: 'z', label: 'zoom' },
        ];
    return [...ways, ...actions, ...extras].flatMap(({ key, label }) => (label ? { key, label } : []));
  }
}
