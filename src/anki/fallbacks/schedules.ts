import { type CardInfo, QUEUE } from '../actions/cards';
import type { CardValues } from '../actions/scheduling';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { type CardRow, dataOf, dueAtHome } from '../apkg/rows';
import { unlessExported, withExported } from '../files';
import { setCardValues } from '../lookup';
import { allOf, cardIds } from '../search';

const NEW_CARD = 0;
const FURTHEST_DAYS = 2 ** 17;

const STAYS_LOGGED = "Any entry that this change made stays in Anki's review log after an undo.";
const RESET_STAYS_LOGGED = 'FSRS will then ignore the earlier reviews when it next recomputes these cards.';
const NOT_EXPORTED =
  'Anki could not export a backup, so an undo cannot restore FSRS memory, or the due date of a card in a filtered deck.';
export const LEAVES_FILTERED_DECK =
  'An undo returns cards to their own deck, not to a filtered deck that had borrowed them.';

export const scheduleFallbacks: Fallbacks = {
  /** The answer is logged as taking no time. */
  async answerCardTimed(anki, { cardId, ease }) {
    return (await anki.call('answerCards', { answers: [{ cardId, ease }] }))[0] ?? false;
  },
  answerReach: () => Promise.resolve([]),
  nextReviews: (_, { nextReviews = [] }) => Promise.resolve(nextReviews),
  cardsMemory: () => Promise.resolve({}),

  /** Worked out from one review card: its `due`, less the days that searches place it from today. */
  async dayNumber(anki) {
    const [reviews = [], learning = []] = await Promise.all(
      ['is:review -is:learn', 'is:learn'].map((state) =>
        anki.call('findCards', { query: `${state} -is:suspended -is:buried -deck:filtered` }),
      ),
    );
    const cards = await anki.call('cardsInfo', {
      cards: reviews.length > 0 ? reviews.slice(0, 1) : learning,
    });
    const card = cards.find((info) => info?.queue === QUEUE.review || info?.queue === QUEUE.dayLearning);
    if (!card) return null;

    let [atLeast, below] = [-FURTHEST_DAYS, FURTHEST_DAYS];
    while (below - atLeast > 1) {
      const middle = (atLeast + below) / 2;
      const matches = await anki.call('findCards', {
        query: `${cardIds([card.cardId])} prop:due>=${middle}`,
      });
      [atLeast, below] = matches.length > 0 ? [middle, below] : [atLeast, middle];
    }
    return card.due - atLeast;
  },

  /** AnkiConnect shows neither FSRS memory nor the true due date of a lent card, so a backup exports those. */
  async cardSchedules(anki, { cards, backup }) {
    const hiding = backup === 'memory' ? 'deck:filtered or prop:s>0' : 'deck:filtered';
    const [infos, changing] = await Promise.all([
      anki.call('cardsInfo', { cards }),
      backup ? anki.call('findCards', { query: allOf(cardIds(cards), hiding) }) : ([] as number[]),
    ]);
    const rows = changing.length > 0 ? await exportedRows(anki, changing) : [];
    return infos.map((card) => {
      if (!card) return null;
      const row = changing.includes(card.cardId) ? rows?.find(({ id }) => id === card.cardId) : undefined;
      const { memory, position = null } = row ? dataOf(row) : {};
      return {
        schedule: scheduleValues(card),
        salvaged: row ? { due: dueAtHome(row), original_position: position, memory } : {},
        inexact: [
          STAYS_LOGGED,
          !rows && NOT_EXPORTED,
          !!row?.odid && LEAVES_FILTERED_DECK,
          backup === 'memory' && !!memory && RESET_STAYS_LOGGED,
        ].filter((text) => text !== false),
      };
    });
  },

  async restoreSchedules(anki, { cards }) {
    const homes = await anki.call('homeDecks', { cards: cards.map(({ id }) => id) });
    const restoring = cards.flatMap(({ id, schedule, details = {} }, index) => {
      const { due = schedule.due, original_position, memory } = details;
      const [stability, difficulty] = (memory ?? []) as number[];
      const values = {
        ...{ ...schedule, due },
        ...(original_position !== undefined && { original_position }),
        ...(schedule.type === NEW_CARD && { original_position: null }),
        ...(stability && { memory_state: { stability, difficulty } }),
      };
      // A lent card's due date means something else, so it goes home first.
      const home = homes[index];
      const returning = home?.isLent ? [anki.call('changeDeck', { cards: [id], deck: home.deck.name })] : [];
      return [...returning, setCardValues(anki, id, values)];
    });
    await Promise.all(restoring);
    return { reviewsLeft: 0 };
  },
};

export function scheduleValues(card: CardInfo): CardValues {
  const { type, queue, due, interval, factor, reps, lapses, left = 0 } = card;
  return { type, queue, due, ivl: interval, factor, reps, lapses, left };
}

async function exportedRows(anki: Anki, changing: number[]): Promise<CardRow[] | undefined> {
  const notes = await anki.call('findNotes', { query: cardIds(changing) });
  return withExported(anki, { notes, changing }, (exported) => exported.cards()).catch(unlessExported);
}
