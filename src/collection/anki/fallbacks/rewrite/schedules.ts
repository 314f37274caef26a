import { groupBy, partition, pick } from 'es-toolkit';
import { count, sentences } from '../../../../wording';
import { CARD_TYPE, QUEUE } from '../../../actions/cards';
import type { CardRow } from '../../../apkg/rows';
import { setCardValues } from '../../../lookup';
import { GET_OUR_ADDON } from '../../../refusal';
import { allOf, cardIds } from '../../../search';
import type { Anki, AnkiParams, AnkiResult } from '../../actions/vocabulary';

// The rewrite changes a schedule only as Anki's own menus do: to new, or to a review from today on.
// Deleting a note and importing an edited copy could do the rest, but at the next sync that erases what
// another device has done to any card of the note.

const LEAST_EASE = 1300;

type Target = Pick<CardRow, 'id' | 'type' | 'queue' | 'due' | 'ivl' | 'factor' | 'reps' | 'lapses'>;

/** What `restoreSchedules` below will not manage after a change to these cards. */
export async function undoShortfall(
  anki: Anki,
  { cards, erases }: AnkiParams<'undoShortfall'>,
): Promise<AnkiResult<'undoShortfall'>> {
  const find = (term: string): Promise<number[]> =>
    anki.call('findCards', { query: allOf(cardIds(cards), term) });
  const [learning, overdue, setAside, remembered] = await Promise.all([
    find('is:learn'),
    find('is:review -is:learn prop:due<0'),
    find('is:review -is:learn (is:suspended or is:buried)'),
    erases === 'memory' ? find('is:review -is:learn prop:s>0') : [],
  ]);
  const late = overdue.length + (await overdueAmong(anki, setAside));
  const shortfall = sentences(
    learning.length > 0 && `An undo cannot put ${count(learning.length, 'card')} back into learning.`,
    late > 0 && `An undo makes ${count(late, 'overdue card')} due on that day, and not overdue.`,
    remembered.length > 0 && `An undo cannot give ${count(remembered.length, 'card')} FSRS memory again.`,
  );
  return {
    lost: learning,
    shortfall: shortfall && `${shortfall} That is beyond this AnkiConnect. ${GET_OUR_ADDON}`,
  };
}

/** A search by due date passes over suspended and buried cards. Where today is unknown, any may be overdue. */
async function overdueAmong(anki: Anki, cards: number[]): Promise<number> {
  if (cards.length === 0) return 0;
  const [infos, today] = await Promise.all([anki.call('cardsInfo', { cards }), anki.call('dayNumber')]);
  return infos.filter((card) => card && card.due < (today ?? Infinity)).length;
}

export async function restoreSchedules(
  anki: Anki,
  { cards }: AnkiParams<'restoreSchedules'>,
): Promise<AnkiResult<'restoreSchedules'>> {
  const targets = cards.map(
    ({ id, schedule, details }) => ({ ...schedule, id, due: details?.due ?? schedule.due }) as Target,
  );
  const [fresh, studied] = partition(targets, ({ type }) => type === CARD_TYPE.new);
  const [reviews, learning] = partition(studied, ({ type }) => type === CARD_TYPE.review);
  const suspended = [...fresh, ...reviews].filter(({ queue }) => queue === QUEUE.suspended);
  const remembered = cards.filter(({ details }) => details?.memory);
  const today = reviews[0] ? await todayBy(anki, reviews[0].id) : 0;
  const byDays = groupBy(reviews, ({ due }) => Math.max(0, due - today));

  // In one request, which Anki completes even if this server dies.
  const [stillRemembered] = await Promise.all([
    anki.call('findCards', { query: allOf(cardIds(idsOf(remembered)), 'prop:s>0') }),
    fresh.length > 0 && anki.call('forgetCards', { cards: idsOf(fresh) }),
    ...Object.entries(byDays).map(([days, group]) => anki.call('setDueDate', { cards: idsOf(group), days })),
    ...reviews.map((card) =>
      setCardValues(anki, card.id, {
        ...pick(card, ['ivl', 'reps', 'lapses']),
        ...(card.factor >= LEAST_EASE && { factor: card.factor }),
      }),
    ),
    suspended.length > 0 && anki.call('suspend', { cards: idsOf(suspended) }),
  ]);
  const forgotten = remembered.length - stillRemembered.length;
  const late = reviews.filter(({ due }) => due < today);
  const missed = [
    learning.length > 0 && `put ${count(learning.length, 'card')} back into learning`,
    late.length > 0 && `make ${count(late.length, 'card')} overdue, so today is the due date`,
    forgotten > 0 && `give ${count(forgotten, 'card')} FSRS memory again`,
  ].filter(Boolean);
  return {
    reviewsLeft: 0,
    untouched: learning.length,
    shortfall:
      missed.length > 0 ? `This AnkiConnect could not ${missed.join(', nor ')}. ${GET_OUR_ADDON}` : undefined,
  };
}

/** With no review card to tell the day by, one that is about to be rescheduled anyway is made due today. */
async function todayBy(anki: Anki, card: number): Promise<number> {
  const today = await anki.call('dayNumber');
  if (today !== null) return today;
  const [, [dueToday]] = await Promise.all([
    anki.call('setDueDate', { cards: [card], days: '0' }),
    anki.call('cardsInfo', { cards: [card] }),
  ]);
  return dueToday?.due ?? 0;
}

/** A card that exists can take a schedule only if it has that one already, with no review since. */
export async function scheduleRefusals(
  anki: Anki,
  { cards }: AnkiParams<'scheduleRefusals'>,
): Promise<AnkiResult<'scheduleRefusals'>> {
  const infos = await anki.call('cardsInfo', { cards: idsOf(cards) });
  return cards.map(({ id, values }, i) =>
    infos[i]?.type === values.type && infos[i]?.reps === values.reps
      ? null
      : `Anki already has it as card ${id}, and this AnkiConnect cannot give that card a schedule. ${GET_OUR_ADDON}`,
  );
}

const idsOf = (cards: { id: number }[]): number[] => cards.map(({ id }) => id);
