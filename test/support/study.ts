import type { TestAnki } from './anki';
import { seedNote } from './seed';

/** Makes cards into review cards that fall due `inDays` from today. */
export const makeDue = (anki: TestAnki, cards: number[], inDays = 0) =>
  anki.python(`
for card in map(col.get_card, ${JSON.stringify(cards)}):
    card.type, card.queue, card.ivl, card.factor, card.reps = 2, 2, 10, 2300, 3
    card.due = col.sched.today + ${inDays}
    col.update_card(card)`);

/** Gives a deck a preset of its own. `change` is Python that edits the dictionary `preset`. */
export const setOptions = (anki: TestAnki, deck: string, change: string) =>
  anki.python(`
deck = col.decks.by_name(${JSON.stringify(deck)})
preset = col.decks.add_config(deck["name"])
${change}
col.decks.update_config(preset)
col.decks.set_config_id_for_deck_dict(deck, preset["id"])`);

export const reviewsOf = async (anki: TestAnki, card: number) =>
  (await anki.call('getReviewsOfCards', { cards: [card] }))[card];

export const imagesOf = (result: any) => result.content.filter((block: any) => block.type === 'image');

export async function seedCards(anki: TestAnki, deck: string, count: number) {
  const cards: number[] = [];
  while (cards.length < count) cards.push((await seedNote(anki, { deck })).card);
  return cards;
}

export const seedBasic = async (anki: TestAnki, Front: string, Back = 'back', deck = 'Default') =>
  (await seedNote(anki, { deck, fields: { Front, Back } })).card;
