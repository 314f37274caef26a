import { decodeHTML } from 'entities';
import { difference, intersection } from 'es-toolkit';
import { gapsIn, replaceGaps } from '../../../content/cloze';
import { fieldsShownBy } from '../../../content/template';
import { InputError } from '../../../errors';
import { textToHtml } from '../../../formats/lists/cell-html';
import type { NoteType } from '../../note-type';
import type { PlainCard } from '../tables';

// Plain text as a field's HTML, and back.

export type Sides = Pick<PlainCard, 'front' | 'back'>;

export const MAX_QUERY_LENGTH = 1000;
const HIDDEN = '...';

/** With `gaps`, cloze gaps work. Else a doubled brace is only text. */
export function htmlOf(text: string, { gaps = false } = {}): string {
  const html = textToHtml(text).replace(/(?<=^| |<br>) /g, '&nbsp;');
  return gaps ? html : html.replaceAll('{{', '{&#123;');
}

/** The reverse of `htmlOf`, to the character. Undefined for a field with more markup than that. */
export function textOf(html: string): string | undefined {
  if (!/[<&[]/.test(html)) return html;
  const text = html.replaceAll('<br>', '\n').replaceAll('&nbsp;', ' ');
  return /<|\[sound:|\[anki:/.test(text) ? undefined : decodeHTML(text);
}

/** The card for one gap number: the text with those gaps hidden, and what they hide. */
export function clozeSides(text: string, extra: string, number: number): Sides {
  const answers = gapsIn(text).flatMap((gap) => (gap.numbers.includes(number) ? gap.text.trim() : []));
  const front = replaceGaps(text, (gap) =>
    gap.numbers.includes(number) ? `[${gap.hint || HIDDEN}]` : gap.text,
  );
  return { front, back: `${answers.join(', ')}\n\n${extra}`.trim() };
}

/** For each side of a card, the field that is all that the note puts there, if one is. */
export function fieldsBehind({ templates, isCloze, fields }: NoteType, ord: number): Partial<Sides> {
  const { front = '', back = '' } = templates[isCloze ? 0 : ord] ?? {};
  const shownBy = (side: string): string[] =>
    intersection(fields, fieldsShownBy(side.replaceAll('{{type:', '{{')));
  const asked = intersection(fields, fieldsShownBy(front));
  const only = (names: string[]): string | undefined => (names.length === 1 ? names[0] : undefined);
  return { front: only(asked), back: only(difference(shownBy(back), asked)) };
}

export function checkedText(name: string, text: string, maxLength: number): string {
  if (text.length > maxLength) {
    throw new InputError(
      `\`${name}\` has ${text.length} characters, and the limit is ${maxLength}. Shorten it.`,
    );
  }
  // Postgres cannot hold a NUL, and neither database can hold half of a surrogate pair.
  const position = text.search(/[\0\p{Surrogate}]/u);
  if (position >= 0) {
    const code = text.charCodeAt(position).toString(16).toUpperCase().padStart(4, '0');
    throw new InputError(
      `\`${name}\` holds U+${code} at position ${position}, which is not text. Remove it.`,
    );
  }
  return text;
}
