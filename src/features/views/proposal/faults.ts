import type { NoteType } from '../../../collection';
import { gapsIn } from '../../../content/cloze';
import { cardOrdinals, fieldsShownBy } from '../../../content/template';
import { fieldText } from '../../../content/text';
import { quote, shortened } from '../../../toolkit';

const MAX_ANSWER_WORDS = 20;
const MAX_READ_CHARACTERS = 5000;

/** What makes a note's cards hard or pointless to study. `fronts` has each card's question as it reads. */
export function faultsOf(type: NoteType, fields: Record<string, string>, fronts: string[]): string[] {
  const faults = cardOrdinals(type, fields).flatMap((ord, at) => {
    const question = wordsOf(fronts[at] ?? '').join(' ');
    return answersOf(type, fields, ord).flatMap((html) => {
      const answer = fieldText(html.slice(0, MAX_READ_CHARACTERS)).replace(/\[(image|sound):.*?\]/g, '');
      const words = wordsOf(answer);
      if (words.length > MAX_ANSWER_WORDS) return `The answer is long: over ${MAX_ANSWER_WORDS} words.`;
      const isGivenAway = words.join('').length > 1 && ` ${question} `.includes(` ${words.join(' ')} `);
      return isGivenAway ? `The answer, ${quote(shortened(answer.trim(), 40))}, is in the question.` : [];
    });
  });
  return [...new Set(faults)];
}

/** A card's gaps, or the first field that only its back shows. Later ones are extras. */
function answersOf(type: NoteType, fields: Record<string, string>, ord: number): string[] {
  if (type.isCloze) {
    const gaps = Object.values(fields).flatMap(gapsIn);
    return gaps.flatMap(({ numbers, text }) =>
      numbers.includes(ord + 1) && !text.startsWith('image-occlusion:') ? text : [],
    );
  }
  const { front = '', back = '' } = type.templates[ord] ?? {};
  const answers = fieldsShownBy(back).filter((name) => !fieldsShownBy(front).includes(name));
  return answers.flatMap((name) => fields[name] || []).slice(0, 1);
}

/** In any script, spaced or not. */
function wordsOf(text: string): string[] {
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.toLowerCase())];
  return segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
}
