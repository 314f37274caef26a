import { allDecks, type DeckRecord, findAgain } from '../../collection';
import { type DefinedKind, defineKind, type Parts } from '../../journal';
import { sentences } from '../../toolkit';
import { decks } from './decks.kind';

type State = Parts & Pick<DeckRecord, 'name' | 'preset'>;

const OWN_SETTINGS_HIDDEN =
  "AnkiConnect does not show a deck's description or own limits, so an undo cannot bring them back.";
const FILTER_HIDDEN = 'AnkiConnect cannot make a filtered deck, so an undo cannot bring one back.';

/** A deck's name, preset and own settings. A deleted deck returns under a new id, so its name is kept to find it by. */
export const deckSettings: DefinedKind<number, State, string> = defineKind<number, State, string>({
  ...{ name: 'deckSettings', noun: 'deck', stage: 'decks', isEntangled: true },

  async read(collection, keys, backup) {
    const records = new Map((await collection.call('deckRecords')).map((record) => [record.id, record]));
    return keys.map((key) => {
      const record = records.get(key);
      if (record) backup?.keep(key, record.name);
      return record ? { name: record.name, preset: record.preset, ...record.own } : null;
    });
  },

  async locate(collection, things) {
    const all = await allDecks(collection);
    return things.map((thing) => {
      const { key, before, after, kept } = thing;
      return {
        ...thing,
        key: findAgain({ id: key, name: after?.name ?? before?.name ?? kept }, all)?.id ?? key,
      };
    });
  },

  async restore(collection, steps, restoring) {
    const parentsFirst = steps.toSorted(
      (a, b) => (a.target?.name.length ?? 0) - (b.target?.name.length ?? 0),
    );
    for (const { key, current, target, written } of parentsFirst) {
      if (!target) {
        // Only a filtered deck is recorded as new here, and deleting one sends its cards home.
        if (current?.preset === null)
          await collection.call('deleteDecks', { decks: [current.name], cardsToo: true });
        continue;
      }
      const { name, preset, ...own } = target;
      if (current) {
        await collection.call('saveDeck', {
          id: key,
          preset,
          own,
          name: name !== current.name || written.name ? name : undefined,
        });
        continue;
      }
      const made = await collection.call('addDeck', { name, preset, own });
      if (made !== null) restoring.added((preset === null ? deckSettings : decks).of([made]));
    }
  },
});

/** What an undo of deleting these decks will lack. */
export function deletionCaveat(records: DeckRecord[]): string | undefined {
  return sentences(
    ...records.map(({ own, preset }) => !own && (preset === null ? FILTER_HIDDEN : OWN_SETTINGS_HIDDEN)),
  );
}
