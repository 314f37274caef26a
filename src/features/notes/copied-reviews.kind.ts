import { Collection, type ParamsOf } from '../../collection';
import { type Change, defineKind } from '../../journal';
import { count } from '../../toolkit';

type CopiedReviews = ParamsOf<'hasReviews'>;

/** The past reviews that new cards brought along. Anki keeps a deleted card's log, and counts it in its statistics. */
export const copiedReviews = defineKind<CopiedReviews, { isLogged: true }>({
  ...{ name: 'copiedReviews', stage: 'leftovers' },

  read: (collection, keys) =>
    Promise.all(
      keys.map(async (key) => ((await collection.call('hasReviews', key)) ? { isLogged: true } : null)),
    ),

  /** The other way round there is nothing to do: the cards' backup brings their log. */
  async restore(collection, steps, restoring) {
    for (const { key, target } of steps) {
      const synced = target ? 0 : await collection.call('removeStrayReviews', key);
      if (synced > 0) restoring.warn(`Anki's log keeps ${count(synced, 'copied review')}, already synced.`);
    }
  },
});

/** Call once the reviews are in Anki's log. */
export async function recordCopiedReviews(
  collection: Collection,
  key: CopiedReviews,
  change: Change,
): Promise<void> {
  if ((await collection.call('hasReviews', key)) !== null) change.added(copiedReviews.of([key]));
  else change.warn("An undo leaves the copied reviews in Anki's log, where AnkiConnect cannot reach them.");
}
