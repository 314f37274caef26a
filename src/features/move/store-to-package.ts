import {
  type AnkiPackage,
  buildPackage,
  dayStart,
  DEFAULT_ROLLOVER,
  FIELD_SEPARATOR,
  QUEUE,
} from '../../anki';
import type { CardRow, Model, PackageContents, ReviewRow } from '../../anki';
import { yieldIfBusy } from '../../event-loop';
import { UnavailableError } from '../../errors';
import type { WholeCard } from '../store';
import { toAnkiLog } from './histories';
import { ONLY_COUNTED, type Tally } from './move';
import { type Clock, toAnkiValues } from './schedules';
import { ankiDeckOf, htmlOf } from './sides';

/** Anki knows a note type by its id, so every export lands in the same one. */
export const PLAIN_NOTE_TYPE: Model = {
  ...{ id: 1_700_000_000_001, name: 'Plain text (ankimcp)', type: 0 },
  css: '.card { font: 20px/1.5 Arial, sans-serif; text-align: center; }\n.side { white-space: pre-wrap; }\n',
  flds: [{ name: 'Front' }, { name: 'Back' }],
  tmpls: [
    {
      name: 'Card 1',
      qfmt: '<div class="side" dir="auto">{{Front}}</div>',
      afmt: '{{FrontSide}}\n<hr id="answer">\n<div class="side" dir="auto">{{Back}}</div>',
    },
  ],
};

/** The package's count of days starts this long ago, so that an overdue card has a day to be due on. */
const TODAY = 3650;
const FIRST_DECK_ID = 2;

/** A note for each card, with its schedule and reviews. New cards keep their order. The caller closes it. */
export async function storeToPackage(cards: WholeCard[], tally: Tally): Promise<AnkiPackage> {
  const clock = { now: new Date(), today: TODAY, rollover: DEFAULT_ROLLOVER };
  const deckNames = [...new Set(cards.map(({ deck }) => ankiDeckOf(deck)))];
  const deckIds = new Map(deckNames.map((name, at) => [name, FIRST_DECK_ID + at]));
  const contents: PackageContents = {
    start: dayStart(-TODAY, clock.now, clock.rollover),
    noteTypes: [PLAIN_NOTE_TYPE],
    decks: [...deckIds].map(([name, id]) => ({ id, name })),
    ...{ notes: [], cards: [], reviews: [] },
  };

  const reviewIds = new Set<number>();
  for (const [position, card] of cards.entries()) {
    await yieldIfBusy();
    const id = card.card_id;
    const schedule = scheduleInPackage(card, position + 1, clock);
    contents.notes.push({
      // The same hidden id in every export, so that Anki updates the note and does not add it twice.
      ...{ id, guid: `ankimcp-${id}`, mid: PLAIN_NOTE_TYPE.id, tags: '' },
      mod: Math.floor(clock.now.getTime() / 1000),
      flds: htmlOf(card)
        .map((html) => html.replaceAll(FIELD_SEPARATOR, ' '))
        .join(FIELD_SEPARATOR),
    });
    contents.cards.push({
      ...{ id, nid: id, did: deckIds.get(ankiDeckOf(card.deck)) ?? FIRST_DECK_ID, ord: 0, due: position + 1 },
      ...schedule,
      ...(card.suspended && { queue: QUEUE.suspended }),
    });
    contents.reviews.push(...logOf(card, reviewIds));
    tally.move([
      !schedule && 'The schedule: it is damaged in the store, so the card is new in the package.',
      card.reps > card.reviews.length && ONLY_COUNTED,
    ]);
  }
  return buildPackage(contents);
}

/** Empty for a new card, and undefined for one whose schedule cannot be read. `pos` is its place among new cards. */
function scheduleInPackage(card: WholeCard, pos: number, clock: Clock): Partial<CardRow> | undefined {
  try {
    const values = toAnkiValues(card, { lapses: 0, factor: 0 }, clock);
    if (!values) return {};
    const { memory_state: memory, last_review_time: lrt, ...columns } = values;
    return { ...columns, data: JSON.stringify({ s: memory.stability, d: memory.difficulty, lrt, pos }) };
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
  }
}

/** A review's time is its id, so one that shares its millisecond with another moves on. */
function logOf({ card_id, reviews }: WholeCard, taken: Set<number>): ReviewRow[] {
  return toAnkiLog(card_id, reviews, [], 0).map(([at, cid, , ease, ivl, lastIvl, factor, time, type]) => {
    let id = at;
    while (taken.has(id)) id++;
    taken.add(id);
    return { id, cid, ease, ivl, lastIvl, factor, time, type };
  });
}
