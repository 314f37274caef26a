import { setTimeout as sleep } from 'node:timers/promises';
import { isEqual, sumBy, union } from 'es-toolkit';
import { LostReplyError, messageOf } from '../../../errors';
import { count } from '../../../wording';
import { allDecks } from '../../decks';
import { lookUpNotes } from '../../lookup';
import { onRefusal } from '../../refusal';
import type { Anki, AnkiResult } from '../actions/vocabulary';

// The old AnkiConnect answers `guiUndo` with true before Anki has tried, and the rewrite does not say how much
// it took back. So the collection is looked at before and after.

const ITEM_BY_ITEM = [
  'deleteNotes',
  'addTags',
  'removeTags',
  'replaceTags',
  'changeDeck',
  'suspend',
  'unsuspend',
];
const MARKS = ['is:new', 'is:suspended', 'is:buried', ...[1, 2, 3, 4, 5, 6, 7].map((flag) => `flag:${flag}`)];
const MAX_NOTES_READ = 1000;
const WAITS_MS = [0, 200, 800];

const NOTHING_SEEN =
  "No note, card, review, deck or note type changed, so nothing was taken back. Edits, flags and moves made over this AnkiConnect erase Anki's undo history, as does a sync. undo_change does not depend on it.";

/** By noun, a value for each thing that changes when the thing does. */
type Glance = Record<string, Map<unknown, unknown>>;

export async function undoStep(anki: Anki): Promise<AnkiResult<'undoStep'>> {
  const release = await anki.call('ankiConnectRelease');
  const press = (): Promise<boolean> => anki.call('guiUndo').catch(onRefusal('nothingToUndo', () => false));
  if (!release) return { undone: await press() };

  const items = release === 'rewrite' ? itemsOfLastWrite(anki) : 1;
  if (items > 1) {
    anki.lastWrite = undefined;
    return {
      undone: false,
      message: `Undo was not pressed: this AnkiConnect made the last change item by item, so it would take back only one of ${items}. undo_change takes back all. To press it anyway, call again.`,
    };
  }

  const before = await glance(anki);
  if (!(await press())) return { undone: false };
  for (const wait of release === 'old' ? WAITS_MS : [0]) {
    await sleep(wait);
    const changed = differences(before, await glance(anki).catch(unseen));
    if (changed) return { undone: true, message: `Anki took back one step, which changed ${changed}.` };
  }
  return release === 'old' ? { undone: false, message: NOTHING_SEEN } : { undone: true };
}

function unseen(cause: unknown): never {
  throw new LostReplyError(
    `Undo was pressed, but it is unknown whether Anki took a step back, so check before you repeat it. ${messageOf(cause)}`,
  );
}

function itemsOfLastWrite({ lastWrite }: Anki): number {
  if (!lastWrite || !ITEM_BY_ITEM.includes(lastWrite.action)) return 1;
  const { notes, cards } = lastWrite.params as { notes?: number[]; cards?: number[] };
  return (notes ?? cards ?? []).length;
}

async function glance(anki: Anki): Promise<Glance> {
  const [decks, typeIds, notes, edited, logged, marked] = await Promise.all([
    allDecks(anki),
    anki.call('modelNamesAndIds'),
    anki.call('findNotes', { query: 'deck:*' }),
    anki.call('findNotes', { query: 'edited:2' }),
    anki.call('getNumCardsReviewedByDay'),
    Promise.all(MARKS.map((query) => anki.call('findCards', { query }))),
  ]);
  const [{ found }, types, stats, tags] = await Promise.all([
    lookUpNotes(anki, edited.toSorted((a, b) => b - a).slice(0, MAX_NOTES_READ)),
    anki.call('findModelsById', { modelIds: Object.values(typeIds) }),
    anki.call('getDeckStats', { decks: decks.map(({ name }) => name) }),
    anki.call('getTags'),
  ]);

  const cards = new Map<number, string>();
  marked.forEach((ids, i) => ids.forEach((id) => cards.set(id, `${cards.get(id) ?? ''} ${i}`)));
  const rows = sumBy(logged.slice(0, 2), ([, each]) => each);
  return {
    note: new Map<number, unknown>([
      ...notes.map((id) => [id, 'there'] as const),
      ...edited.map((id) => [id, 'edited'] as const),
      ...found.map((note) => [note.noteId, note] as const),
    ]),
    card: cards,
    'review log': new Map([[0, rows]]),
    deck: new Map(decks.map(({ id, name }) => [id, [name, stats[id]?.total_in_deck]])),
    'note type': new Map(types.map((type) => [type.id, type])),
    tag: new Map(tags.map((tag) => [tag, true])),
  };
}

/** Such as "1 note, 2 cards". */
function differences(before: Glance, after: Glance): string {
  const counts = Object.entries(before).flatMap(([noun, was]) => {
    const now = after[noun] ?? was;
    const changed = union([...was.keys()], [...now.keys()]).filter(
      (key) => !isEqual(was.get(key), now.get(key)),
    );
    if (changed.length === 0) return [];
    return noun === 'review log' ? 'the review log' : count(changed.length, noun);
  });
  return counts.join(', ');
}
