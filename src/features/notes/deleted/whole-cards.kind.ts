import { chunk, difference, groupBy, partition } from 'es-toolkit';
import { type CardFacts, cardIds, type Collection, lookUpNotes, noteIds } from '../../../collection';
import { type Backup, defineKind, keysOf } from '../../../journal';
import { deleteFound } from '../../cards';
import { keepPackaged, type PackagedNote, restorePackaged } from './packaged';

interface KeptCard extends PackagedNote {
  note: number;
  modelName: string;
  ord: number;
}

const NOTES_PER_PACKAGE = 1000;

/** A card that is deleted while its note lives on. Importing the note again brings only the cards that it lacks. */
export const wholeCards = defineKind<number, { reviews: number }, KeptCard>({
  ...{ name: 'wholeCards', noun: 'card', stage: 'notes', isEntangled: true },

  async read(collection, keys, backup) {
    const facts = await collection.call('cardFacts', { query: cardIds(keys) });
    if (backup) await keepCards(collection, facts, backup);
    const states = new Map(facts.map((card) => [card.id, { reviews: card.reps }]));
    return keys.map((key) => states.get(key) ?? null);
  },

  async restore(collection, steps, restoring) {
    const surplus = keysOf(steps.filter(({ target }) => !target));
    if (surplus.length > 0) await collection.call('deleteCards', { cards: surplus });

    const missing = steps.flatMap(({ current, kept }) => (!current && kept ? [kept] : []));
    const { found } = await lookUpNotes(
      collection,
      missing.map(({ note }) => note),
    );
    const typeOf = new Map(found.map(({ noteId, modelName }) => [noteId, modelName]));
    const [ready, blocked] = partition(missing, ({ note, modelName }) => typeOf.get(note) === modelName);
    if (blocked.length > 0) {
      restoring.warn('A card returns only to its note, with the note type that it had.');
      restoring.postpone();
    }
    if (!(await removeStandIns(collection, ready))) {
      restoring.warn('A card cannot return while one that Anki made in its place has reviews.');
      restoring.postpone();
    }
    const revivals = Object.values(groupBy(ready, ({ note, file }) => `${note} ${file}`)).map((group) => {
      const [{ note, file }] = group as [KeptCard];
      return { key: note, livesOn: true, kept: { file, cards: group.flatMap(({ cards }) => cards) } };
    });
    await restorePackaged(collection, revivals, restoring);
  },
});

/** What deleting these cards takes: a note goes with its last card, and the other cards go singly. */
export async function deletedWithCards(
  collection: Collection,
  cards: number[],
): Promise<{ notes: number[]; singleCards: number[] }> {
  const all = await collection.call('findNotes', { query: cardIds(cards) });
  const staying = difference(await collection.call('findCards', { query: noteIds(all) }), cards);
  const living = await collection.call('findNotes', { query: cardIds(staying) });
  const singleCards = difference(await collection.call('findCards', { query: noteIds(living) }), staying);
  return { notes: difference(all, living), singleCards };
}

async function keepCards(
  collection: Collection,
  facts: CardFacts[],
  backup: Backup<number, KeptCard>,
): Promise<void> {
  const byNote = groupBy(facts, ({ note }) => note);
  for (const some of chunk(Object.keys(byNote).map(Number), NOTES_PER_PACKAGE)) {
    const { found } = await lookUpNotes(collection, some);
    const typeOf = new Map(found.map(({ noteId, modelName }) => [noteId, modelName]));
    const keep = (note: number, packaged: PackagedNote): void => {
      for (const { id: card, ord } of byNote[note] ?? []) {
        const cards = packaged.cards.filter((each) => each.id === card);
        backup.keep(card, { ...packaged, cards, note, ord, modelName: typeOf.get(note) ?? '' });
      }
    };
    await keepPackaged(collection, found, { ...backup, keep });
  }
}

/**
 * Anki makes a missing card afresh when its note is edited. Unless that one was studied, it gives way.
 * False if one stays.
 */
async function removeStandIns(collection: Collection, returning: KeptCard[]): Promise<boolean> {
  const places = new Set(returning.map(({ note, ord }) => `${note} ${ord}`));
  const isStandIn = ({ note, ord }: CardFacts): boolean => places.has(`${note} ${ord}`);
  let present: CardFacts[] = [];
  const removed = await deleteFound(collection, async () => {
    present = await collection.call('cardFacts', { query: noteIds(returning.map(({ note }) => note)) });
    return Object.values(groupBy(present, ({ note }) => note)).flatMap((siblings) => {
      const going = siblings.filter((card) => card.reps === 0 && isStandIn(card));
      return going.length < siblings.length ? going.map((card) => card.id) : [];
    });
  });
  return removed.length === present.filter(isStandIn).length;
}
