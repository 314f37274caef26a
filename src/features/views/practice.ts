import { difference, intersection } from 'es-toolkit';
import { lineUpPractice } from '../review';
import type { Remaining, RequestFor } from './protocol';

type Request = Pick<RequestFor<'next'>, 'attempts' | 'only' | 'skip'>;

/** The next of `cards` to practise. The view sends its attempts each time, so the server keeps nothing. */
export function nextToPractise(
  cards: number[],
  { attempts = [], only, skip }: Request,
): { id?: number; remaining: Remaining } {
  const chosen = only ? intersection(cards, only) : cards;
  const { ids, missed } = lineUpPractice(chosen, attempts, Date.now());
  return { id: difference(ids, skip)[0], remaining: { left: ids.length - missed, again: missed } };
}
