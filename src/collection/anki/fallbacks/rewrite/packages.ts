import { groupBy, uniq } from 'es-toolkit';
import type { NewNote } from '../../../actions/notes';
import type { CardValues } from '../../../actions/scheduling';
import type { AnkiPackage } from '../../../apkg/anki-package';
import type { Placement } from '../../../collection';
import { allDecks } from '../../../decks';
import { allOf, cardIds, inDecks } from '../../../search';
import type { Anki } from '../../actions/vocabulary';
import { sendPackage } from '../../packages';
import { importInOrder, packageOf } from '../new-notes-package';

// On the rewrite a card cannot be given a due date after it has arrived, and each move is slow and makes Anki
// work out its FSRS memory anew. So a package must hold each card just as it is to be.

/** The cards whose `due` Anki moves from the package's count of days to the collection's. */
const DUE_BY_DAY = 'queue IN (2, 3) OR type = 2';

/** Brings deleted notes back, straight into their decks. */
export async function restoreInPlace(
  anki: Anki,
  copy: AnkiPackage,
  cards: Placement[],
  importFrom: (path: string) => Promise<unknown>,
): Promise<void> {
  copy.sqlite.runEach(
    'UPDATE cards SET did = ?, due = ?, flags = ? WHERE id = ?',
    cards.map(({ id, did, due, flags }) => [did, due, flags, id]),
  );
  const [sample] = copy.sqlite.all<{ id: number; due: number }>(
    `SELECT id, due FROM cards WHERE ${DUE_BY_DAY} LIMIT 1`,
  );
  const today = sample ? await anki.call('dayNumber') : null;
  if (today !== null) {
    shiftDays(copy, -today);
    countDaysFromImport(copy);
  }
  dropDecks(copy);
  const send = (): Promise<unknown> => sendPackage(anki, copy, importFrom, Infinity);
  await send();

  // Where no card showed today's number, Anki has taken 04:00 for the hour at which the package's day turns.
  const [arrived] = sample ? await anki.call('cardsInfo', { cards: [sample.id] }) : [];
  if (sample && arrived && arrived.due !== sample.due) {
    shiftDays(copy, sample.due - arrived.due);
    await anki.call('deleteNotes', { notes: copy.notes().map(({ id }) => id) });
    await send();
  }
  await mend(anki, cards);
}

/** Adds notes of one type whose first cards have these values. Gives their ids, in order. */
export async function addWithSchedules(
  anki: Anki,
  notes: NewNote[],
  schedules: CardValues[],
): Promise<number[]> {
  const names = uniq(notes.map(({ deckName }) => deckName));
  const deckIds = await Promise.all(names.map((deck) => anki.call('createDeck', { deck })));
  const [model] = await anki.call('findModelsByName', { modelNames: [notes[0]?.modelName ?? ''] });
  if (!model) return [];
  const copy = await packageOf(anki, model, notes);
  try {
    for (const [i, { id }] of copy.notes().entries()) {
      const { memory_state, last_review_time, ...columns } = schedules[i] ?? {};
      const { stability, difficulty } = memory_state as Record<string, number>;
      const row = {
        ...columns,
        data: JSON.stringify({ s: stability, d: difficulty, lrt: last_review_time }),
      };
      copy.sqlite.run(
        'UPDATE cards SET did = ? WHERE nid = ?',
        deckIds[names.indexOf(notes[i]?.deckName ?? '')] ?? 0,
        id,
      );
      copy.sqlite.run(
        `UPDATE cards SET ${Object.keys(row).join(' = ?, ')} = ? WHERE id = (SELECT min(id) FROM cards WHERE nid = ?)`,
        ...Object.values(row),
        id,
      );
    }
    countDaysFromImport(copy);
    dropDecks(copy);
    return await importInOrder(anki, copy);
  } finally {
    copy.close();
  }
}

function shiftDays(copy: AnkiPackage, days: number): void {
  copy.sqlite.run(`UPDATE cards SET due = due + ? WHERE ${DUE_BY_DAY}`, days);
}

/** A collection that is yet to be created is on its day 0, in any time zone and with any rollover hour. */
function countDaysFromImport(copy: AnkiPackage): void {
  copy.sqlite.run(
    `UPDATE col SET crt = unixepoch('now', '+1 year'), conf = json_set(conf, '$.creationOffset', 0)`,
  );
}

/** Anki then leaves each card the deck id that it has, and puts no options or description on the user's decks. */
function dropDecks(copy: AnkiPackage): void {
  copy.sqlite.run(`UPDATE col SET decks = '{}'`);
}

/** Not every Anki's import keeps flags, or a deck id that the package does not define. */
async function mend(anki: Anki, cards: Placement[]): Promise<void> {
  const except = (some: Placement[], term: string): Promise<number[]> =>
    anki.call('findCards', { query: allOf(cardIds(some.map(({ id }) => id)), `-(${term})`) });
  const byDeck = groupBy(cards, ({ did }) => did);
  await Promise.all([
    ...(await allDecks(anki)).map(async (deck) => {
      const astray = byDeck[deck.id] ? await except(byDeck[deck.id] ?? [], inDecks([deck])) : [];
      if (astray.length > 0) await anki.call('changeDeck', { cards: astray, deck: deck.name });
    }),
    ...Object.entries(groupBy(cards, ({ flags }) => flags)).map(async ([flag, some]) =>
      anki.call('setFlag', { cards: await except(some, `flag:${flag}`), flag: Number(flag) }),
    ),
  ]);
}
