import { allDecks, type Collection, type Deck, findAgain, findModel } from '../../collection';
import { defineKind, edits, type Named } from '../../journal';
import { quoteAll } from '../../toolkit';

type Key = { noteType: number; template: string };

/** The deck that a template sends its new cards to. A deleted deck returns under a new id, so its name is kept. */
export const templateDecks = defineKind<Key, { deck: number | null }, string>({
  ...{ name: 'templateDecks', stage: 'note types', isEntangled: true },

  read: (collection, keys, backup) =>
    Promise.all(
      keys.map(async (key) => {
        const [model, decks] = await Promise.all([findModel(collection, key.noteType), allDecks(collection)]);
        const template = model?.tmpls.find(({ name }) => name === key.template);
        const deck = decks.find(({ id }) => id === template?.did);
        if (deck) backup?.keep(key, deck.name);
        return template ? { deck: deck?.id ?? null } : null;
      }),
    ),

  async restore(collection, steps, restoring) {
    const decks = await allDecks(collection);
    for (const { key, current, target, written, kept: name } of edits(steps)) {
      // The user has chosen another deck since.
      if (current.deck !== null && current.deck !== written.deck && !restoring.force) continue;
      const deck = target.deck === null ? undefined : findAgain({ id: target.deck, name }, decks);
      await point(collection, key, deck);
    }
  },
});

export interface TemplateDecksPlan {
  touches: Named[];
  message?: string;
  /** `staying` are the decks that were kept after all. */
  apply: (staying?: Deck[]) => Promise<void>;
}

/**
 * Plans for the templates that send their cards to decks that are about to go. `successors` has each such deck's
 * id, with the deck that takes its place, if any does.
 */
export async function planTemplateDecks(
  collection: Collection,
  successors: Map<number, Deck | undefined>,
): Promise<TemplateDecksPlan> {
  const models = await collection.call('findModelsByName', {
    modelNames: await collection.call('modelNames'),
  });
  const moves = models.flatMap((model) =>
    model.tmpls
      .filter(({ did }) => did && successors.has(did))
      .map(({ name, did }) => ({
        key: { noteType: model.id, template: name },
        label: `${model.name}: ${name}`,
        from: did,
        deck: successors.get(did ?? 0),
      })),
  );
  const [first] = moves;
  if (!first) return { touches: [], apply: () => Promise.resolve() };

  const labels = quoteAll(moves.map(({ label }) => label));
  await collection.call('requireOwnActions', {
    job: `The template ${labels} has this deck as its Deck Override. Unless that is first changed in Anki, removing the deck`,
  });
  return {
    touches: templateDecks.of(moves.map(({ key }) => key)),
    message: first.deck
      ? `The deck override of the template ${labels} follows the cards.`
      : `The template ${labels} loses its deck override, so its new cards go with their notes.`,
    async apply(staying = []) {
      const moving = moves.filter(({ from }) => !staying.some(({ id }) => id === from));
      await Promise.all(moving.map(({ key, deck }) => point(collection, key, deck)));
    },
  };
}

function point(collection: Collection, { noteType, template }: Key, deck?: Deck): Promise<void> {
  return collection.call('setTemplateDeck', { modelId: noteType, template, deckId: deck?.id ?? null });
}
