import { decodeHTML } from 'entities';
import { fieldText } from '../../content/text';
import { InputError } from '../../errors';
import { textToHtml } from '../../formats/lists/cell-html';
import type { Card } from '../store';

export type Sides = Pick<Card, 'front' | 'back'>;

const PICTURE = /\[image(?:: [^\]\n]{0,1000})?\]/g;
const SOUND = /\[(?:audio|video|sound)(?::[^\]\n]{0,1000})?\]/g;
const NEEDS_ANKI = 'The store holds only text. For pictures and sound use Anki, or --collection.';

export const WITHOUT_MEDIA = `Pictures and sound. ${NEEDS_ANKI}`;

/** A store card's sides as the fields of a note. */
export function htmlOf({ front, back }: Sides): string[] {
  // Anki would take a doubled brace for a cloze gap.
  return [front, back].map((side) => textToHtml(side).replaceAll('{{', '{&#123;'));
}

/** The reverse of `htmlOf`, to the character. A field with more markup than that is read as a person would. */
export function textOf(html: string): string {
  const lines = html.split('<br>');
  return lines.some((line) => line.includes('<')) ? fieldText(html) : decodeHTML(lines.join('\n'));
}

/** Takes the marks of pictures and sounds out of text. Throws an `InputError` if the card is nothing without them. */
export function withoutMedia(sides: Sides): Sides {
  if (sides.front.search(PICTURE) >= 0) throw new InputError(`Its question has a picture. ${NEEDS_ANKI}`);
  const strip = (side: string): string => {
    const text = side.replace(PICTURE, '').replace(SOUND, '').trim();
    if (side.trim() && !text) throw new InputError(`One side has only a picture or a sound. ${NEEDS_ANKI}`);
    return text;
  };
  return { front: strip(sides.front), back: strip(sides.back) };
}

// Each side has its own spelling of the deck for cards that were given none.
export const ankiDeckOf = (deck: string): string => (deck === 'default' ? 'Default' : deck);
export const storeDeckOf = (deck: string): string => (deck === 'Default' ? 'default' : deck);
