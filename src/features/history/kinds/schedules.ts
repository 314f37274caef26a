import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CardInfo } from '../../../anki/actions/cards';
import type { CardSchedule } from '../../../anki/actions/history';
import type { AnkiClient } from '../../../anki/client/anki-client';
import { homeDecks } from '../../../anki/home-decks';
import type { CardRow } from '../../../anki/apkg/rows';
import { allOf, cardIds } from '../../../anki/search';
import { type CardValues, dueAtHome, scheduleOf, setValues } from '../card-values';
import { keysOf } from '../lists';
import { type NotePackages, packageLoads } from '../note-packages';
import { type Backup, type Edit, edits, type Kind, type Parts, partsNamed, valuesNamed } from '../things';
import { LEAVES_FILTERED_DECK } from './card-decks';

type State = Parts & { schedule: CardValues };

const NEW_CARD = 0;

const STAYS_LOGGED = "Any entry that this change made stays in Anki's review log after an undo.";
const RESET_STAYS_LOGGED = 'FSRS will then ignore the earlier reviews when it next recomputes these cards.';
const NOT_EXPORTED =
  'Anki could not export a backup, so an undo cannot restore FSRS memory, or the due date of a card in a filtered deck.';

/**
 * When a card is due, and why. The bridge reads and writes all of that, with the review log. The add-on shows
 * neither FSRS memory nor the true due date of a card in a filtered deck, so those come from an export.
 */
export function schedules(
  anki: AnkiClient,
  packages: NotePackages,
  { erasesMemory }: { erasesMemory: boolean },
): Kind<number, State, CardValues> {
  async function keepHiddenValues(cards: CardInfo[], backup: Backup<number, CardValues>): Promise<void> {
    const ids = new Set(cards.map(({ cardId }) => cardId));
    const notes = await anki.call('notesInfo', { notes: [...new Set(cards.map(({ note }) => note))] });
    const folder = await backup.folder();
    for (const some of packageLoads(notes)) {
      const exported = await packages.export(some, folder);
      if (!exported) return backup.warn(NOT_EXPORTED);
      await rm(join(folder, exported.file));
      for (const row of exported.cards.filter(({ id }) => ids.has(id))) {
        const values = hiddenValues(row);
        backup.keep(row.id, values);
        if (row.odid) backup.warn(LEAVES_FILTERED_DECK);
        if (erasesMemory && values.memory_state) backup.warn(RESET_STAYS_LOGGED);
      }
    }
  }

  return {
    noun: 'card',

    async read(ids, backup) {
      if (await anki.supports('cardSchedules')) return readExactly(anki, ids);
      backup?.warn(STAYS_LOGGED);
      const hiding = erasesMemory ? 'deck:filtered or prop:s>0' : 'deck:filtered';
      const [cards, withHidden] = await Promise.all([
        anki.call('cardsInfo', { cards: ids }),
        backup ? anki.call('findCards', { query: allOf(cardIds(ids), hiding) }) : ([] as number[]),
      ]);
      const incomplete = cards.flatMap((card) => (card && withHidden.includes(card.cardId) ? [card] : []));
      if (backup && incomplete.length > 0) await keepHiddenValues(incomplete, backup);
      return cards.map((card) => (card ? { schedule: scheduleOf(card) } : null));
    },

    async restore(steps, restoring) {
      const edited = edits(steps);
      if (await anki.supports('restoreSchedules')) {
        const { reviewsLeft } = await anki.call('restoreSchedules', { cards: edited.map(exactTarget) });
        if (reviewsLeft > 0)
          restoring.warn("Its entries in Anki's review log stay, because they have been synced.");
        return;
      }
      // A borrowed card's due date means something else, so it goes home first.
      const { homes, lent } = await homeDecks(anki, keysOf(edited));
      await Promise.all([
        ...lent.map((card) => anki.call('changeDeck', { cards: [card], deck: homes.get(card) ?? '' })),
        ...edited.map((step) =>
          setValues(anki, step.key, { ...step.target.schedule, ...positionFor(step), ...step.kept }),
        ),
      ]);
    },
  };
}

/** A new card's `due` is its place in the queue, which Anki notes down for as long as the card is not new. */
function positionFor({ target, written }: Edit<number, State, CardValues>): CardValues {
  if (target.schedule.type === NEW_CARD) return { original_position: null };
  return written.schedule?.type === NEW_CARD ? { original_position: written.schedule.due } : {};
}

function hiddenValues(row: CardRow): CardValues {
  const { s, d, pos } = JSON.parse(row.data || '{}') as { s?: number; d?: number; pos?: number };
  return {
    due: dueAtHome(row),
    original_position: pos ?? null,
    ...(s !== undefined && { memory_state: { stability: s, difficulty: d } }),
  };
}

async function readExactly(anki: AnkiClient, ids: number[]): Promise<(State | null)[]> {
  const cards = await anki.call('cardSchedules', { cards: ids });
  return cards.map(
    (card) =>
      card && {
        schedule: card.schedule,
        ...partsNamed(
          'review',
          card.log.map((row) => [String(row[0]), row]),
        ),
      },
  );
}

function exactTarget({ key, target }: Edit<number, State, CardValues>): CardSchedule {
  return {
    id: key,
    schedule: target.schedule,
    log: valuesNamed<number[]>('review', target).map(([, row]) => row),
  };
}
