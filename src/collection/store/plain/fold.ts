// Accents, and the optional vowel points of Hebrew and Arabic. The marks of Indic scripts and Thai spell the word.
const ACCENT = /(?=\p{Mn})[\p{sc=Inherited}\p{sc=Cyrillic}\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}]/gu;

// Kana voicing marks and the stroke of ≠ make another letter or sign.
const NOT_ACCENTS = new Set(['\u3099', '\u309a', '\u0338']);

// Letters that Unicode does not split into a base and a mark.
const PLAIN: Record<string, string> = { ς: 'σ', ø: 'o', ł: 'l', đ: 'd', ħ: 'h', ŧ: 't', æ: 'ae', œ: 'oe' };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** Text without case or accents. It is stored, so a change here needs a migration that clears `ankimcp_search`. */
export function fold(text: string): string {
  const unaccented = text.normalize('NFKD').replace(ACCENT, (mark) => (NOT_ACCENTS.has(mark) ? mark : ''));
  // The trip through capitals joins ß with ss, and ı with i.
  const lower = unaccented.toLowerCase().toUpperCase().toLowerCase();
  return lower.replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter).normalize('NFC');
}
