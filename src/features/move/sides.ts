import { textToHtml } from '../../formats/reading/cell-html';
import type { Card } from '../store';

/** A store card's sides as the fields of a note. */
export function htmlOf({ front, back }: Pick<Card, 'front' | 'back'>): string[] {
  // Anki would take a doubled brace for a cloze gap.
  return [front, back].map((side) => textToHtml(side).replaceAll('{{', '{&#123;'));
}
