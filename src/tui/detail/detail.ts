import type { FleetClient } from '../client.js';
import { clamp, stepOf } from '../cursor.js';
import { drawBox, inside } from '../draw/box.js';
import { gap, type Line, span, spread } from '../../report/terminal/line.js';
import { hasBorder } from '../layout.js';
import type { Subject } from '../panels/panel.js';
import type { Size } from '../terminal.js';
import { Pager } from './pager.js';
import { type Page, type Tab, tabsOf } from './tabs.js';

/** One item, gate run or need, on the whole screen. */
export class Detail {
  private tabIndex = 0;
  /** Undefined keeps to the newest page. */
  private pageIndex: number | undefined;
  private opened: { key: string; pager: Pager } | undefined;

  constructor(
    private readonly client: FleetClient,
    readonly subject: Subject,
    private readonly onLoad: () => void,
  ) {
    const status = client.state.plan.items.get(subject.item ?? '')?.status;
    // For an item that is not running, open the last tab, which says why.
    if (status === 'waiting' || status === 'parked' || status === 'skipped')
      this.tabIndex = this.tabs.length - 1;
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
    const step = stepOf(key, pager.pageRows);
    if (step !== undefined) pager.scroll(step);
    else if (key === 'tab' || key === 'right') this.showTab((this.tabIndex + 1) % tabs.length);
    else if (key === 'shift-tab' || key === 'left') this.showTab((this.tabIndex || tabs.length) - 1);
    else if (tabs[Number(key) - 1]) this.showTab(Number(key) - 1);
    else if (key === '[' || key === ']') this.turnPage(key === '[' ? -1 : 1);
    else if (key === 'n' || key === 'N') pager.nextMatch(key === 'n' ? 1 : -1);
    else if (key === 'f') pager.toggleFollowing();
  }

  draw(size: Size): Line[] {
    const { title, tabs } = tabsOf(this.client, this.subject);
    const box = { ...size, hasBorder: hasBorder(size) };
    const room = inside(box);
    const { pager } = this;
    const text = pager.draw({ columns: room.columns - 1, rows: room.rows - 1 });
    const names = tabs.map(({ name }, index) =>
      index === this.tabIndex
        ? span(`▸${index + 1} ${name} `, 'chosen')
        : span(` ${index + 1} ${name} `, 'faint'),
    );
    const bar = spread(names, [span(this.page.label ?? '', 'faint')], room.columns);
    return drawBox(box, title, pager.place, [bar, ...text.map((line) => [gap(1), ...line])], 'accent');
  }

  private get tabs(): Tab[] {
    return tabsOf(this.client, this.subject).tabs;
  }

  private get pages(): Page[] {
    return this.tabs[this.tabIndex]?.pages ?? [];
  }

  private get page(): Page {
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
