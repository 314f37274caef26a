// What the index knows of a card's folded text. Terms are stored, so a change here needs a migration that
// clears `ankimcp_terms` and the slots.

const HAN = /\p{sc=Han}/gu;
const UNSPACED = '\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const PIECE = new RegExp(
  `([${UNSPACED}]+)|[\\p{sc=Han}\\p{S}]|[[\\p{L}\\p{M}\\p{N}]--[\\p{sc=Han}${UNSPACED}]]+`,
  'gv',
);

/** Words that begin alike count as one, whatever their endings. */
const STEM = /^(?:\p{sc=Hangul}{2}|\D{5}(?=\D*$)|.{3,4}(?=s$)|.{1,30})/u;

/** Folded text has no capitals, so this tells a word from three letters in a row. */
const WORD_MARK = 'W';

/** With repeats. */
export function termsIn(folded: string): string[] {
  return runsOf(3, folded).concat(wordTerms(folded));
}

/** Terms that every text which contains this one has. There are none for a letter or two. */
export function substringTerms(folded: string): string[] {
  return [...runsOf(3, folded), ...(folded.match(HAN) ?? []).map((character) => WORD_MARK + character)];
}

/** Where no space shows where a word ends, each Chinese character and each two letters stand for one. */
export function wordTerms(folded: string): string[] {
  const terms: string[] = [];
  for (const [piece, unspaced] of folded.matchAll(PIECE)) {
    if (unspaced && unspaced.length > 2) for (const pair of runsOf(2, unspaced)) terms.push(WORD_MARK + pair);
    else terms.push(WORD_MARK + (STEM.exec(piece)?.[0] ?? piece));
  }
  return terms;
}

/** Every so many characters in a row. */
function runsOf(length: number, text: string): string[] {
  const starts: number[] = [];
  for (let at = 0; at < text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) starts.push(at);
  return starts.slice(0, 1 - length).map((start, i) => text.slice(start, starts[i + length]));
}
