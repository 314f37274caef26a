import { type Collection, fieldsOf, type NoteInfo } from '../../collection';
import { fieldText, withoutSounds } from '../../content/text';
import { quote, shortened } from '../../toolkit';

// How the summary of a change names what it was about.

const MAX_CHARACTERS = 40;

/** Such as `"el gato" in "Spanish" and others`. `fields` are those of the first of `total` notes or cards. */
export function mention(fields: string[], deck: string | undefined, total = 1): string {
  const place = deck === undefined ? '' : ` in ${quote(deck)}`;
  return `${quote(wordsOf(fields))}${place}${total > 1 ? ' and others' : ''}`;
}

/** The few words by which a person knows a note. */
export function wordsOf(fields: string[]): string {
  const texts = fields.filter((field) => !field.includes('::image-occlusion:')).slice(0, 3);
  // Many shared decks open with a serial number.
  const words =
    texts.map((html) => withoutSounds(fieldText(html.slice(0, 2000)))).find((text) => /\p{L}/u.test(text)) ??
    texts[0] ??
    '';
  return shortened(words.replace(/\s+/g, ' '), MAX_CHARACTERS);
}

export async function mentionCards(collection: Collection, cards: number[]): Promise<string> {
  const [card] = await collection.call('cardsInfo', { cards: cards.slice(0, 1) });
  return card ? mention(fieldsOf(card), card.deckName, cards.length) : 'cards';
}

export async function mentionNotes(collection: Collection, notes: NoteInfo[]): Promise<string> {
  return notes[0] ? mention(fieldsOf(notes[0]), await deckOf(collection, notes[0]), notes.length) : 'notes';
}

/** Reads only the first of them, unless the caller has. */
export async function mentionNoteIds(
  collection: Collection,
  notes: number[],
  first?: NoteInfo,
): Promise<string> {
  const note = first ?? (await collection.call('notesInfo', { notes: notes.slice(0, 1) }))[0];
  return note ? mention(fieldsOf(note), await deckOf(collection, note), notes.length) : 'notes';
}

/** The deck of a note's first card. */
export async function deckOf(collection: Collection, { cards }: NoteInfo): Promise<string | undefined> {
  return Object.keys(await collection.call('getDecks', { cards: cards.slice(0, 1) }))[0];
}
