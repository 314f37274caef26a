import { gapsIn } from './cloze';
import type { CardText } from './similarity';

// The words and phrases that a note is about, as against those that it only uses.

const MAX_PHRASES = 20;
const MAX_SEARCHED_CHARACTERS = 5000;
const MAX_MARKED_CHARACTERS = 200;
/** What parts the alternatives of an answer, as in "to speak, to talk". */
const BETWEEN_PHRASES = /[\n;/()（）、，；،]|,(?!\d)/;
/** As in "fall (season)". What stands after kanji is their reading or meaning, and no aside. */
const ASIDE = /(?<=[^\s\p{sc=Han}][^\S\n]?)(?<!\p{sc=Han}\p{sc=Hiragana}{1,7} ?)[(（][^()（）]*[)）]/gu;
/** As in "Spanish: el gato", "Spanish - el gato" and "[Spanish] el gato". */
const TOPIC = /^(?:\[[^\]\n]{1,40}\]|[^\n]{1,40}(?:: |：| [-–—|>] ))/;
const QUOTED = /["“„«「『]([^"“”«»「」『』\n]{1,60})["”“»」』]|(?<!\p{L})['‘]([^'‘’\n]{1,60})['’](?!\p{L})/gu;
const INSIDE = `([^]{1,${MAX_MARKED_CHARACTERS}}?)`;
const MARKS = [
  new RegExp(`<(b|strong|u|mark|font(?= color))\\b[^<>]*>${INSIDE}</\\1>`, 'gi'),
  new RegExp(`<(span) [^<>]*(?:color|bold|underline)[^<>]*>${INSIDE}</\\1>`, 'gi'),
  new RegExp(`(\\*\\*)${INSIDE}\\1`, 'g'),
];

/** What HTML or Markdown sets in bold, underlines or colours, as it is written there. */
export function markedIn(source: string): string[] {
  const start = source.slice(0, MAX_SEARCHED_CHARACTERS);
  return MARKS.flatMap((mark) => Array.from(start.matchAll(mark), (match) => match[2] ?? '')).slice(
    0,
    MAX_PHRASES,
  );
}

/** A text whole, and each of its alternatives. */
export function alternativesOf(side: string): string[] {
  const parts = side.split(BETWEEN_PHRASES, MAX_PHRASES);
  return parts.length > 1 ? [side, ...parts] : parts;
}

/** `asked` is what its question is about, and `given` what else it has by itself or marks. */
export function headwordsOf({
  question,
  answer,
  others = [],
  marked = [],
}: CardText): Record<'asked' | 'given', string[]> {
  const gaps = gapsIn(question).map(({ text }) => text);
  if (gaps.length > 0) return { asked: gaps.flatMap(phrasesIn), given: marked };
  const quoted = Array.from(question.matchAll(QUOTED), (match) => match[1] ?? match[2] ?? '');
  return {
    asked: [...phrasesIn(question), ...quoted],
    given: [...[answer, ...others].flatMap(phrasesIn), ...marked],
  };
}

function phrasesIn(side: string): string[] {
  const bare = side.replace(ASIDE, '\n');
  return [...new Set([side, ...alternativesOf(bare), ...alternativesOf(bare.replace(TOPIC, ''))])];
}
