import { crc32 } from 'node:zlib';
import { clamp, compact } from 'es-toolkit';
import { sql } from 'kysely';
import { S_MAX, S_MIN } from 'ts-fsrs';
import { CARD_TYPE, FIRST_TIMESTAMP, QUEUE } from '../actions/cards';
import { dayOf } from '../days';
import { deckOf, plainDeckName } from './decks';
import { foldCards, MAX_UNINDEXED } from './plain/indexing';
import type { Sides } from './plain/text';
import { plainSides } from './rendering';
import { daysLater, fsrsColumn, queueOf, scheduleOf, timestamp } from './schedule';
import { estimateMemory } from './scheduler';
import type { Session } from './session';
import type { Card, Note, PlainCard } from './tables';

// Every write of a card goes through here, which keeps `cards` in step for srs-mcp.

/** For srs-mcp, which goes by time alone, a note's next card falls due this many notes further down. */
const SIBLING_DISTANCE = 20;
/** Anki allows an interval of a hundred years. Twice that is no date that it gave. */
const FURTHEST_DAYS = 73_000;

type Wanted = Pick<Card, 'nid' | 'did' | 'ord' | 'due'> & { id?: number };

export function blankCard(
  { id, nid, did, ord, due }: Required<Wanted>,
  created: string,
  due_time = created,
): Card {
  return {
    ...{ id, nid, did, ord, due, due_time, created, type: CARD_TYPE.new, queue: QUEUE.new },
    ...{ ivl: 0, factor: 0, reps: 0, lapses: 0, left: 0, flags: 0, front_sum: 0, back_sum: 0 },
    ...{ stability: null, difficulty: null, position: null, reviewed: null },
  };
}

/** Cards that are yet to be saved. Each keeps the `id` that it asks for, if that is free. */
export async function newCards(session: Session, wanted: Wanted[]): Promise<Card[]> {
  const asked = wanted.flatMap(({ id }) => id ?? []);
  const taken = new Set(asked.length > 0 ? (await session.cards(asked)).keys() : []);
  const kept = wanted.map(({ id }) => (id === undefined || taken.has(id) ? undefined : (taken.add(id), id)));
  const free = await freeIds(session, wanted.length - compact(kept).length, taken);

  // Each gets a microsecond of its own, so that srs-mcp keeps their order too.
  const start = new Date(session.now.getTime() - Math.ceil((wanted.length - 1) / 1000));
  const turnOf = ({ due, ord }: Wanted): number => due + ord * SIBLING_DISTANCE;
  const turns = new Map(wanted.toSorted((a, b) => turnOf(a) - turnOf(b)).map((card, turn) => [card, turn]));
  return wanted.map((card, at) =>
    blankCard(
      { ...card, id: kept[at] || (free.pop() as number) },
      timestamp(start, at),
      timestamp(start, turns.get(card)),
    ),
  );
}

/** The latest milliseconds that are no card's id, latest first. None is in the future, where srs-mcp would run into it. */
async function freeIds(session: Session, wanted: number, reserved: Set<number>): Promise<number[]> {
  const free: number[] = [];
  for (
    let end = session.now.getTime() + 1, span = wanted + 10;
    free.length < wanted;
    end -= span, span *= 2
  ) {
    const inRange = sql`id >= ${end - span} and id < ${end}`;
    const taken = new Set(
      await session.ids(
        sql`select id from ankimcp_cards where ${inRange} union all select id from ankimcp_deleted where ${inRange}`,
      ),
    );
    for (let id = end - 1; id >= end - span && free.length < wanted; id--)
      if (!taken.has(id) && !reserved.has(id)) free.push(id);
  }
  return free;
}

/** For cards that exist, and whose text stays. */
export async function saveCards(session: Session, given: Card[]): Promise<void> {
  const cards = given.map((card) => consistent(session, card));
  await session.put('ankimcp_cards', cards);
  await session.withValues(
    cards.map((card) => Object.values(plainSchedule(session, card))),
    (values) => `update cards set deck = column2, fsrs = column3, due = column4,
      reps = cast(column5 as integer), suspended = cast(column6 as integer)
      from (values ${values}) as given where card_id = cast(column1 as bigint)`,
  );
}

/** For cards that are new, or whose notes have been edited. */
export async function saveCardsWithText(session: Session, given: Card[], notes: Note[]): Promise<void> {
  const sides = await plainSides(session, given, new Map(notes.map((note) => [note.id, note])));
  const cards = given.map((card, at) => withSums(consistent(session, card), sides[at] as Sides));
  const rows = cards.map((card, at) => ({
    ...plainSchedule(session, card),
    ...(sides[at] as Sides),
    created: card.created,
  }));
  await session.put('ankimcp_cards', cards);
  await session.put('cards', rows);
  if (rows.length < MAX_UNINDEXED) await foldCards(session.db, rows);
}

export const withSums = (card: Card, { front, back }: Sides): Card =>
  Object.assign(card, { front_sum: crc32(front), back_sum: crc32(back) });

export async function editCards(session: Session, ids: number[], edit: (card: Card) => Card): Promise<void> {
  await saveCards(session, [...(await session.cards(ids)).values()].map(edit));
}

/** A note goes with its last card. */
export async function deleteCards(session: Session, cards: Card[]): Promise<void> {
  const ids = cards.map(({ id }) => id);
  await session.remove('ankimcp_cards', 'id', ids);
  await session.remove('cards', 'card_id', ids);
  await session.put(
    'ankimcp_deleted',
    ids.map((id) => ({ id })),
  );
  await deleteIfCardless(
    session,
    cards.map(({ nid }) => nid),
  );
}

export async function deleteIfCardless(session: Session, notes: number[]): Promise<void> {
  await session.rows(sql`delete from ankimcp_notes where ${session.among('id', notes)}
    and not exists (select 1 from ankimcp_cards where nid = ankimcp_notes.id)`);
}

function plainSchedule(session: Session, card: Card): Omit<PlainCard, 'front' | 'back' | 'created'> {
  return {
    card_id: card.id,
    deck: plainDeckName(deckOf(session, card.did).name),
    fsrs: fsrsColumn(card.id, scheduleOf(card)),
    due: card.due_time,
    reps: card.reps,
    suspended: card.queue === QUEUE.suspended ? 1 : 0,
  };
}

/** Actions and packages set Anki's values alone. This makes the others agree with them. */
function consistent(session: Session, given: Card): Card {
  const { now, today, state } = session;
  const card = { ...given, queue: given.queue < 0 ? given.queue : queueOf(given.type) };
  if (card.queue < QUEUE.suspended) state.buried_on = today;
  const dueAt = Date.parse(card.due_time);
  if (card.type === CARD_TYPE.new) {
    state.position = Math.max(state.position, card.due + 1);
    return { ...card, due_time: dueAt > now.getTime() ? timestamp(now) : card.due_time };
  }

  const { stability, difficulty } = card.stability && card.difficulty ? card : estimateMemory([], card.ivl);
  card.stability = clamp(stability ?? 1, S_MIN, S_MAX);
  card.difficulty = clamp(difficulty ?? 1, 1, 10);
  const day = card.due < FIRST_TIMESTAMP ? card.due : dayOf(Math.min(card.due * 1000, 8e15), 0);
  const days = clamp(day - today, -FURTHEST_DAYS, FURTHEST_DAYS);
  if (card.type === CARD_TYPE.review) {
    card.due = today + days;
    const moved = card.due - dayOf(dueAt, 0);
    if (moved !== 0) card.due_time = timestamp(daysLater(new Date(dueAt), moved));
  } else {
    if (card.due < FIRST_TIMESTAMP || days === FURTHEST_DAYS) card.due = session.dayStart(days) / 1000;
    if (Math.floor(dueAt / 1000) !== card.due) card.due_time = timestamp(new Date(card.due * 1000));
  }
  return card;
}
