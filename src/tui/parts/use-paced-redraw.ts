import { useCallback, useEffect, useRef } from 'react';

/** A frame is followed by a rest this many times as long, which bounds the view's share of a core at any size. */
const REST_PER_FRAME = 11;
const MAX_REST_MS = 1000;

/** `redraw` for changes that the user did not make: a burst of them gives one frame, after a rest. */
export function usePacedRedraw(redraw: () => void): () => void {
  const startedAt = performance.now();
  const pace = useRef<{ dueAt: number; timer?: NodeJS.Timeout }>({ dueAt: 0 });
  // Effects run once Ink has written the frame.
  useEffect(() => {
    const now = performance.now();
    clearTimeout(pace.current.timer);
    pace.current = { dueAt: now + Math.min(MAX_REST_MS, (now - startedAt) * REST_PER_FRAME) };
    return () => clearTimeout(pace.current.timer);
  });
  return useCallback(() => {
    pace.current.timer ??= setTimeout(redraw, Math.max(0, pace.current.dueAt - performance.now()));
  }, [redraw]);
}
