import { GAP_OPENING } from '../../content/cloze';
import { CODE_OR_MATH } from './prose';

// Brackets in these are not gaps either: an escape, a link or picture, a sound, and an embedded note.
const NOT_A_GAP = /\\.|!?\[[^[\]]*\]\([^()]*\)|\[sound:[^\]]*\]|!\[\[[^[\]]*\]\]/;
const TOKEN = new RegExp(`${CODE_OR_MATH.source}|${NOT_A_GAP.source}|[[\\]]|::`, 'g');

/** Turns each `[gap]` into a numbered cloze deletion. Undefined when the brackets do not pair up. */
export function numberGaps(text: string): string | undefined {
  if (GAP_OPENING.test(text)) return text;
  let depth = 0;
  let count = 0;
  const numbered = text.replace(TOKEN, (token) => {
    if (token === '[') return depth++ === 0 ? `{{c${++count}::` : token;
    if (token === ']' && depth > 0) return --depth === 0 ? '}}' : token;
    // Inside a gap, Anki would take the rest for a hint.
    if (token === '::' && depth > 0) return '\\:\\:';
    return token === '\\[' || token === '\\]' ? `&#${token.charCodeAt(1)};` : token;
  });
  return depth === 0 ? numbered : undefined;
}
