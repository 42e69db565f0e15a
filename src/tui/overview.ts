import type { Live, SetupRow } from '../core/views/live.js';
import type { FleetClient } from './client.js';
import { Cursor, stepOf } from './cursor.js';
import { type Box, drawBox, inside } from './draw/box.js';
import { fit, gap, type Line, retone, span } from '../report/terminal/line.js';
import { layOut } from './layout.js';
import { eventsPanel } from './panels/events.js';
import { gauntletPanels } from './panels/gauntlet.js';
import { needsPanel } from './panels/needs.js';
import { PANEL_KEYS, type Panel, type PanelId, type Subject } from './panels/panel.js';
import { planPanel } from './panels/plan.js';
import { queuePanel } from './panels/queue.js';
import { slotsPanel } from './panels/slots.js';
import { workersPanel } from './panels/workers.js';
import type { Size } from './terminal.js';

/** The panels, and where the user is in them. Keys act on the rows as they were last drawn. */
export class Overview {
  focus: PanelId = 'workers';
  isZoomed = false;
  filter = '';
  private panels: Panel[] = [];
  private readonly cursors = new Map<PanelId, Cursor>();

  constructor(private readonly client: FleetClient) {}

  get subject(): Subject {
    return this.rowsOf(this.focus)[this.cursorOf(this.focus).index] ?? {};
  }

  get needs(): Subject[] {
    return this.rowsOf('needs');
  }

  refresh(now: number): void {
    const { client } = this;
    const needs = needsPanel(client.state);
    this.panels = [
      ...(needs.rows.length > 0 ? [needs] : []),
      workersPanel(client, now),
      queuePanel(client, now),
      slotsPanel(client),
      ...gauntletPanels(client.state),
      planPanel(client.state, this.filter),
      eventsPanel(client.history),
    ];
    if (!this.panels.some(({ id }) => id === this.focus)) this.focus = 'workers';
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

  draw(size: Size): Line[] {
    const shown = this.isZoomed ? this.panels.filter(({ id }) => id === this.focus) : this.panels;
    const { focus, client } = this;
    return layOut(shown, size, {
      focus,
      setup: setupRowsOf(client.live),
      draw: (panel, box) => this.drawPanel(panel, box),
    });
  }

  private drawPanel(panel: Panel, box: Box): Line[] {
    const { id, title, note, rows } = panel;
    const room = inside(box);
    const isFocused = id === this.focus;
    const cursor = this.cursorOf(id);
    const heading = panel.heading && room.rows > 1 ? [[gap(1), ...panel.heading(room.columns - 1)]] : [];
    const pageRows = room.rows - heading.length;
    const top = cursor.scroll(rows.length, pageRows);
    const body = rows.slice(top, top + pageRows).map((row, offset) => {
      const line = row.draw(room.columns - 1);
      const isChosen = isFocused && top + offset === cursor.index;
      return isChosen ? retone(fit([span('▸'), ...line], room.columns), 'chosen') : [gap(1), ...line];
    });
    const name = [
      span(`[${PANEL_KEYS[id]}] `, 'faint'),
      id === 'needs' ? span(` ${title} `, 'alarm') : span(title, isFocused ? 'title' : 'strong'),
      span(note ? `  ${note}` : '', 'faint'),
    ];
    const place = rows.length > pageRows ? `${cursor.index + 1}/${rows.length}` : '';
    const content = rows.length > 0 ? [...heading, ...body] : [[span(` ${panel.whenEmpty}`, 'faint')]];
    return drawBox(box, name, place, content, isFocused ? 'accent' : id === 'needs' ? 'warn' : 'faint');
  }

  private cycle(step: number): void {
    const index = this.panels.findIndex(({ id }) => id === this.focus) + step;
    this.focus = this.panels.at(index % this.panels.length)?.id ?? this.focus;
  }

  private rowsOf(id: PanelId): Panel['rows'] {
    return this.panels.find((panel) => panel.id === id)?.rows ?? [];
  }

  private cursorOf(id: PanelId): Cursor {
    const cursor = this.cursors.get(id) ?? new Cursor();
    this.cursors.set(id, cursor);
    return cursor;
  }
}

/**
 * An older supervisor sends only printed lines. They are shown whole, without the headline, which repeats the header.
 */
function setupRowsOf({ setup, facts }: Live): SetupRow[] {
  return setup ?? facts.slice(1).map((line) => ({ label: '', text: line.trim() }));
}
