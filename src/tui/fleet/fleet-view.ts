import { messageOf } from '../../base/user-error.js';
import { runClock } from '../../core/run/clock.js';
import type { Command } from '../../core/run/commands.js';
import type { Tone } from '../../report/terminal/line.js';
import type { FleetClient } from '../client.js';
import { Dialogue } from '../parts/dialogue.js';
import type { KeyGroups } from '../parts/help.js';
import { helpPager } from '../parts/help.js';
import type { Hint } from '../parts/hints.js';
import type { Pager } from '../parts/pager.js';
import type { Prompt } from '../parts/prompt.js';
import { textPrompt } from '../parts/prompt.js';
import type { Screen } from '../screen.js';
import type { Press } from '../use-keys.js';
import type { Action } from './action-kit.js';
import { ACTIONS, askToQuit } from './actions.js';
import { Detail } from './detail/detail.js';
import { noticeOf } from './header.js';
import { Overview } from './overview.js';
import type { Subject } from './panels/panel.js';

const NAVIGATION_KEYS: KeyGroups[string] = [
  ['↑ ↓ j k', 'move or scroll'],
  ['PgUp PgDn', 'a page'],
  ['g G', 'first, last'],
  ['tab ← →', 'next panel or tab'],
  ['1-5 !', 'that panel or tab'],
  ['z', 'zoom the panel'],
  ['enter esc', 'open in full, go back'],
  ['/', 'filter the plan, search'],
  ['n N', 'next, previous match'],
  ['f', 'follow or hold a log'],
  ['[ ]', 'older, newer attempt'],
  ['q ctrl-c', 'quit: detach or stop'],
];

/** What the view needs of the screen that it is on. */
export interface ViewShell extends Pick<Screen, 'suspend'> {
  redraw(): void;
  leave(): void;
}

/** Where the user is in the fleet view, and what each key does. The components draw it. */
export class FleetView {
  readonly overview: Overview;
  readonly dialogue = new Dialogue();
  /** The run was over when the view opened. */
  readonly isBrowsing: boolean;
  detail: Detail | undefined;
  help: Pager | undefined;
  /** Commands go one at a time, so that `+++` adds three workers. */
  private pending = Promise.resolve();

  constructor(
    readonly client: FleetClient,
    readonly shell: ViewShell,
  ) {
    this.isBrowsing = client.link === 'over';
    this.overview = new Overview(client, this.isBrowsing ? 'plan' : 'workers');
  }

  get subject(): Subject {
    return this.detail?.subject ?? this.overview.subject;
  }

  get hints(): Hint[] {
    const { detail, overview } = this;
    if (this.help)
      return [
        { key: 'esc', label: 'back' },
        { key: '↑ ↓', label: 'scroll' },
      ];
    const actions = this.actions.map((action) => ({ key: action.key, label: action.label(this) }));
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

  press(press: Press): void {
    const { name } = press;
    const action = this.actions.find(({ key, aliases }) => key === name || aliases?.includes(name));
    if (this.dialogue.press(press)) return;
    if (this.help) this.help = this.help.press(name) ? this.help : undefined;
    else if (name === '?') this.openHelp();
    else if (name === 'q' || name === 'ctrl-c') this.quit();
    else if (name === '/') this.askToSearch();
    else if (action?.label(this)) action.run(this);
    else if (action?.whenUnavailable) this.say(action.whenUnavailable, 'warn');
    else if (this.detail && name === 'escape') this.detail = undefined;
    else if (this.detail) this.detail.press(name);
    else if (name === 'enter') this.open(this.subject);
    else this.overview.press(name);
  }

  ask(prompt: Prompt): void {
    this.dialogue.ask(prompt);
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

  /** Shows the task's reply, or its error. */
  perform(task: () => Promise<string>): void {
    this.pending = this.pending.then(task).then(
      (reply) => this.say(reply, 'accent'),
      (error) => this.say(messageOf(error).replace('\n', '. '), 'bad'),
    );
  }

  open(subject: Subject, tab?: string): void {
    const { item, gate, need, text } = subject;
    if ((item ?? gate ?? need ?? text) === undefined) return;
    this.detail = new Detail(this.client, { item, gate, need, text }, () => this.shell.redraw(), tab);
  }

  private get actions(): Action[] {
    if (this.client.isPast) return ACTIONS.filter(({ needs }) => needs === 'nothing');
    return this.isBrowsing ? ACTIONS.filter(({ needs }) => needs !== 'live run') : ACTIONS;
  }

  private quit(): void {
    if (this.isBrowsing) this.shell.leave();
    else askToQuit(this);
  }

  private say(text: string, tone: Tone): void {
    this.dialogue.say(text, tone);
    this.shell.redraw();
  }

  private openHelp(): void {
    const { client } = this;
    const notice = noticeOf(client, runClock(client.state, Date.now()));
    const keys: KeyGroups = { Look: NAVIGATION_KEYS, Act: this.actions.map(({ key, help }) => [key, help]) };
    this.help = helpPager(keys, [...(notice === undefined ? [] : [notice]), ...client.live.facts]);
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
}
