import type { Line } from '../../../report/terminal/line.js';
import type { FleetClient } from '../../client.js';
import { clamp } from '../../parts/cursor.js';
import { Pager } from '../../parts/pager.js';
import type { Subject } from '../panels/panel.js';
import { type Page, type Tab, tabsOf } from './tabs.js';

/** One item, gate run or need, on the whole screen. */
export class Detail {
  tabIndex = 0;
  /** Undefined keeps to the newest page. */
  private pageIndex: number | undefined;
  private opened: { key: string; pager: Pager } | undefined;

  constructor(
    private readonly client: FleetClient,
    readonly subject: Subject,
    private readonly onLoad: () => void,
    tab?: string,
  ) {
    const { status, parked } = client.state.plan.items.get(subject.item ?? '') ?? {};
    // For an item that is not under way, the tab that says why.
    const usual =
      parked?.kind === 'held' ? 'Diff' : status && status !== 'running' && status !== 'queued' && 'Attempts';
    const wanted = tab ?? (subject.text === undefined ? usual : 'In full');
    this.tabIndex = Math.max(
      0,
      this.tabs.findIndex(({ name }) => name === wanted),
    );
  }

  get pager(): Pager {
    const { key, open } = this.page;
    if (this.opened?.key !== key) this.opened = { key, pager: new Pager(open(this.onLoad)) };
    return this.opened.pager;
  }

  get hasPages(): boolean {
    return this.pages.length > 1;
  }

  press(key: string): void {
    const { pager, tabs } = this;
    if (pager.press(key)) return;
    if (key === 'tab' || key === 'right') this.showTab((this.tabIndex + 1) % tabs.length);
    else if (key === 'shift-tab' || key === 'left') this.showTab((this.tabIndex || tabs.length) - 1);
    else if (tabs[Number(key) - 1]) this.showTab(Number(key) - 1);
    else if (key === '[' || key === ']') this.turnPage(key === '[' ? -1 : 1);
  }

  get title(): Line {
    return tabsOf(this.client, this.subject).title;
  }

  get tabs(): Tab[] {
    return tabsOf(this.client, this.subject).tabs;
  }

  private get pages(): Page[] {
    return this.tabs[this.tabIndex]?.pages ?? [];
  }

  get page(): Page {
    const { pages } = this;
    const page = pages[this.pageIndex ?? -1] ?? pages.at(-1);
    if (!page) throw new Error('a tab has no page');
    return page;
  }

  /** Reloads the tab even if it is showing, which refreshes a running attempt's diff. */
  private showTab(index: number): void {
    this.tabIndex = index;
    this.pageIndex = undefined;
    this.opened = undefined;
  }

  private turnPage(step: number): void {
    const newest = this.pages.length - 1;
    const index = clamp((this.pageIndex ?? newest) + step, 0, newest);
    this.pageIndex = index === newest ? undefined : index;
  }
}
