import { diffChars } from 'diff';
import { decodeHTML } from 'entities';
import escapeHtml from 'escape-html';
import { gapsIn } from './cloze';

/** Where Anki shows a box to type in: `[[type:Back]]`, `[[type:cloze:Text]]` or `[[type:nc:Back]]`. */
export const TYPE_IN_MARKER = /\[\[type:(cloze:|nc:)?([^\]]{1,300})\]\]/g;

/** Past this many differing characters, the two texts are shown whole. */
const MAX_EDITS = 500;
const CLASSES = { good: 'typeGood', bad: 'typeBad', missed: 'typeMissed' };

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
  parts: Part[];
}

interface Part {
  text: string;
  kind: 'good' | 'bad' | 'missed';
  /** How a good part was typed, if that was without its accents. */
  typed?: string;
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
  // The expected letters as they are written, one for each letter that was compared.
  const written = expected.ignoreAccents ? lettersOf(expected.text, comparable) : [...wanted];
  const parts = changes.map(({ value, added, removed }): Part => {
    if (removed) return { text: value, kind: 'bad' };
    const text = written.splice(0, [...value].length).join('');
    return added
      ? { text, kind: 'missed' }
      : { text, kind: 'good', typed: text === value ? undefined : value };
  });
  return { correct: false, parts };
}

/** What was typed above what was expected, marked as Anki marks them. */
export function comparisonHtml(expected: ExpectedAnswer, typed: string): string {
  if (!typed) return escapeHtml(expected.text);
  const { correct, parts } = compareTyped(expected, typed);
  const span = (kind: Part['kind'], text: string): string =>
    `<span class="${CLASSES[kind]}">${escapeHtml(text)}</span>`;
  const wanted = parts.map(({ kind, text }) => (kind === 'bad' ? '' : span(kind, text))).join('');
  if (correct) return wanted;

  const given = parts.map(({ kind, text, typed: letters = text }, index) => {
    if (kind !== 'missed') return span(kind, letters);
    // Where nothing was typed in their place, the missed letters leave a gap.
    return parts[index - 1]?.kind === 'bad' ? '' : span(kind, '-'.repeat([...text].length));
  });
  return `${given.join('')}<br><span id="typearrow">&darr;</span><br>${wanted}`;
}

/** What a cloze card's gaps hide. Undefined for any other card. */
export function expectedInGaps({ question, fields, ord }: TypeInCard): ExpectedAnswer | undefined {
  if (!/class="?cloze\b/.test(question)) return undefined;
  const text = Object.values(fields)
    .map(({ value }) => plainLine(clozeAnswers(value, ord)))
    .find(Boolean);
  return text ? { text, ignoreAccents: false } : undefined;
}

function lettersOf(text: string, comparable: (text: string) => string): string[] {
  return (text.normalize('NFC').match(/\P{M}\p{M}*/gu) ?? []).flatMap((letter) =>
    [...comparable(letter)].map((_, index) => (index === 0 ? letter : '')),
  );
}

function clozeAnswers(field: string, ord: number): string {
  const answers = gapsIn(field).flatMap(({ numbers, text }) => (numbers.includes(ord + 1) ? [text] : []));
  return new Set(answers).size === 1 ? (answers[0] ?? '') : answers.join(', ');
}

/** Anki's own simple stripping, which unlike the card's text marks up nothing. */
function plainLine(html: string): string {
  const line = html.replace(/\[sound:[^\]]{1,1000}\]/g, '').replace(/(\n|<br\s*\/?>|<\/?div>)+/gi, ' ');
  return decodeHTML(line.replace(/<[^<>]*>/g, ''))
    .replaceAll('\u00a0', ' ')
    .trim();
}
