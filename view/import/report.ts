import type { Imported } from '../../src/features/views/file-protocol';
import { inImportWords } from './words';

/** These come with the first line as their place. */
const ABOUT_THE_WHOLE = /^(Only the sheet|Joined to|Left out, so that|No note has)/;

export const isPackage = (fileName: string): boolean => /\.(a|col)pkg$/i.test(fileName);

/** The reports of two calls on one list, as one. The later call counts the earlier one's notes as skipped. */
export function joined(first: Imported, second: Imported): Imported {
  return {
    ...second,
    created: first.created + second.created,
    cards: first.cards + second.cards,
    skipped: first.skipped,
    decks: [...new Set([...first.decks, ...second.decks])],
  };
}

/** Each reason once, after all of its places. `unit` is what a place is called, such as "Line". */
export function byReason(remarks: Imported['problems'], unit: string): string[] {
  const places = new Map<string, Set<string>>();
  for (const { line, lines = line, sheet, reason } of remarks) {
    const text = inImportWords(reason, '');
    if (text)
      places.set(text, (places.get(text) ?? new Set<string>()).add(`${lines}${sheet ? ` of ${sheet}` : ''}`));
  }
  return [...places].map(([text, its]) => {
    if (ABOUT_THE_WHOLE.test(text)) return text;
    const list = [...its].join(', ');
    return `${unit}${its.size > 1 || /^\d+[,-]/.test(list) ? 's' : ''} ${list}: ${text}`;
  });
}
