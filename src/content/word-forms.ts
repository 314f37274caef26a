import { memoize } from 'es-toolkit';
import { isJapaneseFormOf } from './japanese-forms';
import { termsOf } from './similarity-terms';

// When two words are one word. There is no dictionary behind this, only spelling.

/** How much a word counts as another. */
export const KINSHIP = { same: 1, inflected: 0.9, akin: 0.75, none: 0 };

const LATIN_ENDINGS = new Set(
  [
    ' s es ed d ing e y ies ied ly x en n em er ern t et st est te ten tes',
    'a o as os i ar ir re an amos emos imos ó é ió í aron ieron aba aban ía ían ando iendo ado ada ido ida',
    'ons ez ent ait aient ais ée és ées are ere ire ato ata ano ono iamo ou am ão ões',
  ].flatMap((line) => line.split(' ')),
);
const CYRILLIC_ENDING = /^(?:[аеёиоуыэюяьйії]{0,2}(?:м|ми|х|в|го|му|т|ть|те|шь|л|ла|ло|ли)?(?:ся|сь)?)$/;
const IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hangul}]/u;
const FURIGANA = / ?(\p{sc=Han}+)\[[\p{sc=Hiragana}\p{sc=Katakana}ー]+\]/gu;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
const KANJI_WITH_ENDING = /^(\p{sc=Han}+)\p{sc=Hiragana}+$/u;
/** The word splitter would cut these up. A tilde marks an affix, which is not the word by itself. */
const LONE_JAPANESE_WORD = /^(?:\p{sc=Han}{0,3}\p{sc=Hiragana}{1,7}|～[^\0-\u3000]+|[^\0-\u3000]+～)$/u;
const MARKUP = /\[image: [^\]]*\]|\[\/?(?:latex|\$\$?)\]/g;
/** Only the start of a text is compared, and this leaves room for its markup. */
const MAX_READ_CHARACTERS = 2500;
const SEMITIC_ARTICLE = /^(?:[وبفك]?ال|ה)(?=.{3})/;

/** The words of a text that carry its meaning. */
export function wordsOf(text: string): string[] {
  const plain = text
    .slice(0, MAX_READ_CHARACTERS)
    .replace(MARKUP, ' ')
    .replace(FURIGANA, '$1')
    .replaceAll('〜', '～')
    .trim();
  if (LONE_JAPANESE_WORD.test(plain)) return [plain];
  const { words } = termsOf(plain);
  if (!/[^\0-\u052f]/.test(plain)) return words;
  const hasKanji = /\p{sc=Han}/u.test(plain);
  return words
    .filter((word) => !(hasKanji && /^\p{sc=Hiragana}{1,3}$/u.test(word)))
    .map((word) => word.replace(SEMITIC_ARTICLE, '').replace(KANJI_WITH_ENDING, '$1'));
}

/** What all the forms of a word begin with. */
export function rootOf(word: string): string {
  return IDEOGRAPH.test(word) || KANA.test(word) ? word.slice(0, 1) : unaccented(word).slice(0, 3);
}

export function kinship(a: string, b: string): number {
  if (a === b) return KINSHIP.same;
  // Nearly every pair ends here. Only an accent could make two first letters one.
  if (bareInitial(a.charAt(0)) !== bareInitial(b.charAt(0))) return KINSHIP.none;
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const shorter = Math.min(a.length, b.length);
  if (/\d/.test(a + b)) return isSameNumber(a, b) ? KINSHIP.akin : KINSHIP.none;
  if (shared > 0 && KANA.test(a + b) && (isJapaneseFormOf(a, b) || isJapaneseFormOf(b, a)))
    return KINSHIP.inflected;
  if (IDEOGRAPH.test(a)) return shared === shorter ? kinshipByPrefix(a, shorter) : KINSHIP.none;
  if (KANA.test(a)) return KINSHIP.none;
  // An ending may begin with letters that both words have, as in "casa" and "casas".
  for (let stem = shared; stem >= Math.max(3, shared - 2); stem--) {
    if (isEnding(a, stem) && isEnding(b, stem)) return KINSHIP.inflected;
  }
  const isAkin = (shared >= 5 && shared >= 0.6 * shorter) || unaccented(a) === unaccented(b);
  return isAkin ? KINSHIP.akin : KINSHIP.none;
}

const bareInitial = memoize((letter: string) => unaccented(letter).charAt(0));

export function unaccented(word: string): string {
  return /^[ -~]*$/.test(word) ? word : word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
}

/** As with 13 and 13th. */
function isSameNumber(a: string, b: string): boolean {
  return [a, b].every((word) => /^\d+(st|nd|rd|th)?$/.test(word)) && parseInt(a) === parseInt(b);
}

/** A Korean word takes its endings after itself, while a longer Chinese word is another word. */
function kinshipByPrefix(word: string, length: number): number {
  if (/^\p{sc=Hangul}/u.test(word)) return length >= 2 ? KINSHIP.inflected : KINSHIP.none;
  return KINSHIP.akin;
}

function isEnding(word: string, stem: number): boolean {
  const ending = word.slice(stem);
  if (/^\p{sc=Latin}/u.test(word)) return LATIN_ENDINGS.has(ending);
  return /^\p{sc=Cyrillic}/u.test(word) ? CYRILLIC_ENDING.test(ending) : ending.length <= 2 && stem >= 4;
}
