import { diffChars } from 'diff';
import { decodeHTML } from 'entities';
import { gapsIn } from './cloze';

/** Where Anki shows a box to type in: `[[type:Back]]`, `[[type:cloze:Text]]` or `[[type:nc:Back]]`. */
export const TYPE_IN_MARKER = /\[\[type:(cloze:|nc:)?([^\]]+)\]\]/g;

/** Past this many differing characters, the two texts are shown whole. */
const MAX_EDITS = 500;

export interface TypeInCard {
  question: string;
  fields: Record<string, { value: string }>;
  /** The card's template, or its cloze number less one. */
  ord: number;
}

export interface ExpectedAnswer {
  text: string;
  ignoreAccents: boolean;
}

export interface Comparison {
  correct: boolean;
  /** The typed and the expected text merged: `bad` was only typed, `missed` was only expected. */
  parts: { text: string; kind: 'good' | 'bad' | 'missed' }[];
}

/** What the card's type-in box asks for, if it has one. */
export function expectedAnswer(card: TypeInCard): ExpectedAnswer | undefined {
  const [marker] = card.question.matchAll(TYPE_IN_MARKER);
  if (!marker) return undefined;
  const [, filter, field = ''] = marker;
  const value = card.fields[field]?.value ?? '';
  const text = plainLine(filter === 'cloze:' ? clozeAnswers(value, card.ord) : value);
  return text ? { text, ignoreAccents: filter === 'nc:' } : undefined;
}

/** Compares as Anki does: letter case counts, and accents do unless the template says `nc:`. */
export function compareTyped(expected: ExpectedAnswer, typed: string): Comparison {
  const comparable = (text: string): string =>
    expected.ignoreAccents ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text.normalize('NFC');
  const [given, wanted] = [comparable(typed), comparable(expected.text)];
  if (given === wanted) return { correct: true, parts: [{ text: expected.text, kind: 'good' }] };

  const changes = diffChars(given, wanted, { maxEditLength: MAX_EDITS }) ?? [
    { value: given, removed: true, added: false },
    { value: wanted, removed: false, added: true },
  ];
  const parts = changes.map(({ value, added, removed }): Comparison['parts'][number] => {
    if (removed) return { text: value, kind: 'bad' };
    return { text: value, kind: added ? 'missed' : 'good' };
  });
  return { correct: false, parts };
}

function clozeAnswers(field: string, ord: number): string {
  const answers = gapsIn(field).flatMap(({ numbers, text }) => (numbers.includes(ord + 1) ? [text] : []));
  return new Set(answers).size === 1 ? (answers[0] ?? '') : answers.join(', ');
}

/** Anki's own simple stripping, which unlike the card's text marks up nothing. */
function plainLine(html: string): string {
  const line = html.replace(/\[sound:[^\]]+\]/g, '').replace(/(\n|<br\s*\/?>|<\/?div>)+/gi, ' ');
  return decodeHTML(line.replace(/<[^<>]*>/g, ''))
    .replaceAll('\u00a0', ' ')
    .trim();
}
