import type { TestAnki } from './anki';

let serial = 0;

/** Adds a note straight to Anki, creating its deck. By default it is a Basic note with a front of its own. */
export async function seedNote(
  anki: TestAnki,
  {
    deck = 'Default',
    model = 'Basic',
    fields = { Front: `front ${++serial}`, Back: 'back' } as object,
    tags = [] as string[],
  } = {},
) {
  await anki.call('createDeck', { deck });
  const note: number = await anki.call('addNote', {
    note: { deckName: deck, modelName: model, fields, tags },
  });
  const { cards } = await noteOf(anki, note);
  return { note, cards: cards as number[], card: cards[0] as number };
}

export const noteOf = async (anki: TestAnki, note: number) =>
  (await anki.call('notesInfo', { notes: [note] }))[0];

export const cardOf = async (anki: TestAnki, card: number) =>
  (await anki.call('cardsInfo', { cards: [card] }))[0];
