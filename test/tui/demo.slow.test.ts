import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';
import { Window } from './tmux.js';

test('the demo fills a small terminal and a large one, and stops with its summary', async () => {
  const window = new Window(createProject(), ['demo'], { env: { SUPERVISE_DEMO_PACE: '0.1' } });
  await window.shows('Workers');
  // So that it cannot end while we look.
  await window.press('p', '○ paused');
  const small = /^ supervise .*Workers.*Merge queue.*Slots.*Plan.*Events.*q quit$/s;
  expect((await window.press('Escape', small)).split('\n')).toHaveLength(24);

  window.resize(200, 60);
  // The whole frame is waited for, since the screen can be read halfway through a repaint.
  await window.shows(/^(?=[\s\S]*This run)(?:.*\n){2}(?:[╭│╰].{198}[╮│╯]\n){57}.*q quit$/);
  window.resize(80, 24);
  await window.shows(/^[^╭╯]*\n── .1. Workers[^╭╯]*q quit$/);

  await window.press('p', '✓ green-');
  await window.press('S y');
  expect(await window.ending()).toEqual({ exitCode: 130, isRestored: true });
  expect(window.scrollback).toMatch(/scripted agent.*billing.*Stopped.*of 12 items landed/s);
  expect(window.scrollback).not.toContain('Merge queue');
});
