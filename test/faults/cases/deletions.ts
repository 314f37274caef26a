import type { Case } from '../matrix/case';

const deleteDeck = (label: string, deck: string): Case => ({
  name: `delete_deck:${label}`,
  args: () => ({ deck_name: deck, confirmDeletion: true }),
  counts: (result, did) => [
    [result.decks_deleted, did.removed('deck')],
    [result.cards_deleted, did.removed('card')],
    [result.notes_deleted, did.removed('note')],
    [result.cards_sent_home, did.changed('card', 'lent')],
  ],
});

const clean = (kind: string, thing: string): Case => ({
  name: `clean_collection:${kind}`,
  args: () => ({ kinds: [kind] }),
  counts: (result, did) => [[result.removed[kind], did.removed(thing)]],
});

export const DELETIONS: Case[] = [
  {
    name: 'deleteNotes',
    args: ({ pictured, lent, cloze, fresh }) => ({
      notes: [pictured, lent, cloze, fresh].map(({ id }) => id),
      confirmDeletion: true,
    }),
    counts: (result, did) => [
      [result.deletedCount, did.removed('note')],
      [result.cardsDeleted, did.removed('card')],
    ],
  },
  deleteDeck('tree', 'Spanish'),
  { ...deleteDeck('of-a-template', 'Reverse'), overAnkiConnect: 'impossible' },
  { ...deleteDeck('filtered', 'Cram'), overAnkiConnect: 'unrecorded' },
  { ...clean('empty_cards', 'card'), overAnkiConnect: 'impossible' },
  clean('unused_media', 'media'),
  clean('empty_decks', 'deck'),
  {
    // Every other case tests undo_change too. This one deletes, and its own undo is the third in a row.
    name: 'undo_change:of-an-undo',
    async args({ pictured, basic }, { server: { call } }) {
      const deleted = await call('deleteNotes', { notes: [pictured.id, basic.id], confirmDeletion: true });
      return { change_id: (await call('undo_change', { change_id: deleted.changeId })).changeId };
    },
  },
];
