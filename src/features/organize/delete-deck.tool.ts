import { difference, partition } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, DEFAULT_DECK_ID, inDecks, lookIfLost, subtree } from '../../anki';
import { InputError } from '../../errors';
import { count, defineWrite, nonBlank, prose, quote, success, Tool } from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { deckSettings, deletionCaveat, requireDeck } from '../decks';
import { deletedWithCards } from '../notes';
import { loans } from './loans.kind';

const tool = defineWrite({
  name: 'delete_deck',
  title: 'Delete a deck',
  description:
    'Delete a deck with its subdecks and cards. A filtered deck only sends its cards home. Set confirmDeletion once the user has agreed.',
  effect: 'delete',
  input: { deck_name: nonBlank, confirmDeletion: z.boolean() },
  output: {
    success,
    deck_name: z.string(),
    decks_deleted: z.number(),
    cards_deleted: z.number(),
    notes_deleted: z.number(),
    cards_sent_home: z.number(),
    message: prose,
  },
});

@Tool(tool)
export class DeleteDeckTool {
  constructor(private readonly anki: AnkiClient) {}

  async plan({ deck_name, confirmDeletion }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const all = await this.anki.call('deckRecords');
    const root = requireDeck(deck_name, all);
    const tree = subtree(root, all);
    const [filtered, normal] = partition(tree, ({ preset }) => preset === null);
    const [own, inFiltered] = await Promise.all([
      this.anki.call('findCards', { query: inDecks(normal) }),
      this.anki.call('findCards', { query: inDecks(filtered) }),
    ]);
    const borrowed = difference(inFiltered, own);
    const { notes, touches } = await deletedWithCards(this.anki, own);
    const staysEmpty = root.id === DEFAULT_DECK_ID;
    const preview = {
      ...{ deck_name: root.name, decks_deleted: tree.length - Number(staysEmpty) },
      ...{ cards_deleted: own.length, notes_deleted: notes.length, cards_sent_home: borrowed.length },
      message: staysEmpty ? 'Anki keeps its default deck, and hides it while it is empty.' : undefined,
      warning: deletionCaveat(tree),
    };
    if (!confirmDeletion) {
      const refusal = `Nothing was deleted. This would delete ${count(tree.length, 'deck')} and ${count(own.length, 'card')}. Ask the user, then call again with confirmDeletion: true.`;
      return { summary: '', preview, apply: () => Promise.reject(new InputError(refusal)) };
    }
    const isGone = async (): Promise<boolean> =>
      (await this.anki.call('findDeck', { name: root.name })) === null;
    return {
      summary: `Deleted the deck ${quote(root.name)}`,
      touches: [...deckSettings.of(tree.map((each) => each.id)), ...touches, ...loans.of(borrowed)],
      preview,
      apply: async (change) => {
        if (preview.warning) change.warn(preview.warning);
        await lookIfLost(this.anki.call('deleteDecks', { decks: [root.name], cardsToo: true }), isGone);
      },
    };
  }
}
