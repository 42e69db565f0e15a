import type { FleetClient } from '../client.js';
import { Cursor, stepOf } from '../parts/cursor.js';
import { ItemNames } from './item-names.js';

import { eventsPanel } from './panels/events.js';
import { gauntletPanels } from './panels/gauntlet.js';
import { needsPanel } from './panels/needs.js';
import { PANEL_KEYS, type Panel, type PanelId, type Subject } from './panels/panel.js';
import { planPanel } from './panels/plan.js';
import { queuePanel } from './panels/queue.js';
import { slotsPanel } from './panels/slots.js';
import { workersPanel } from './panels/workers.js';

/** The panels, and where the user is in them. Keys act on the rows as they were last drawn. */
export class Overview {
  isZoomed = false;
  filter = '';
  private panels: Panel[] = [];
  /** The panels that change only with an event. A plan of thousands of items is too slow to list for each frame. */
  private steady: { key: string; names: ItemNames; needs: Panel; plan: Panel; events: Panel } | undefined;
  private readonly cursors = new Map<PanelId, Cursor>();

  constructor(
    private readonly client: FleetClient,
    public focus: PanelId,
  ) {}

  get shown(): Panel[] {
    return this.isZoomed ? this.panels.filter(({ id }) => id === this.focus) : this.panels;
  }

  get subject(): Subject {
    return this.rowsOf(this.focus)[this.cursorOf(this.focus).index] ?? {};
  }

  get needs(): Subject[] {
    return this.rowsOf('needs');
  }

  refresh(now: number): void {
    const { client } = this;
    const key = `${client.revision} ${this.filter}`;
    if (this.steady?.key !== key) {
      const names = new ItemNames(client.state);
      const plan = planPanel(client, names, this.filter);
      this.steady = {
        key,
        names,
        needs: needsPanel(client, names),
        plan,
        events: eventsPanel(client.history, names),
      };
    }
    const { names, needs, plan, events } = this.steady;
    const isLive = client.link !== 'over';
    this.panels = [
      ...(needs.rows.length > 0 ? [needs] : []),
      ...(isLive ? [workersPanel(client, names, now)] : []),
      queuePanel(client, names, now),
      ...(isLive ? [slotsPanel(client)] : []),
      ...gauntletPanels(client.state),
      plan,
      events,
    ];
    if (!this.panels.some(({ id }) => id === this.focus)) this.focus = isLive ? 'workers' : 'plan';
    for (const { id, rows } of this.panels) this.cursorOf(id).follow(rows);
  }

  press(key: string): void {
    const cursor = this.cursorOf(this.focus);
    const step = stepOf(key, cursor.pageRows);
    const named = this.panels.find(({ id }) => PANEL_KEYS[id] === key);
    if (step !== undefined) cursor.move(this.rowsOf(this.focus), step);
    else if (named) this.focus = named.id;
    else if (key === 'tab' || key === 'right') this.cycle(1);
    else if (key === 'shift-tab' || key === 'left') this.cycle(-1);
    else if (key === 'z') this.isZoomed = !this.isZoomed;
    else if (key === 'escape') {
      this.isZoomed = false;
      this.filter = '';
    }
  }

  private cycle(step: number): void {
    const index = this.panels.findIndex(({ id }) => id === this.focus) + step;
    this.focus = this.panels.at(index % this.panels.length)?.id ?? this.focus;
  }

  private rowsOf(id: PanelId): Panel['rows'] {
    return this.panels.find((panel) => panel.id === id)?.rows ?? [];
  }

  cursorOf(id: PanelId): Cursor {
    const cursor = this.cursors.get(id) ?? new Cursor();
    this.cursors.set(id, cursor);
    return cursor;
  }
}
