import { clamp } from 'es-toolkit';
import type { StudiedCard } from './workload';

/**
 * The interval for a card whose due date moves to `day`. SM-2 takes a card that is answered on its due date to
 * have waited its whole interval. With this one, Good gives what Anki gives for an early or a late review.
 */
export function movedInterval({ deck, due, interval, ease }: StudiedCard, day: number): number {
  if (!deck.rules.sm2) return interval;
  const delay = day - due;
  // Anki multiplies an early card's real wait, but keeps at least its interval. A late one gets half its delay.
  const days = delay < 0 ? Math.max(interval + delay, interval / ease) : interval + delay / 2;
  return clamp(Math.round(days), 1, Math.max(interval, deck.rules.maxInterval));
}
