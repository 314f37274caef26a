import { diffWordsWithSpace } from 'diff';
import { difference, isEqual, isPlainObject, union, upperFirst } from 'es-toolkit';
import { CARD_TYPE, dateOfDay, FIRST_TIMESTAMP } from '../../../collection';
import { fieldText } from '../../../content/text';
import { type Parts, valuesNamed } from '../../../journal';
import { count, shortened } from '../../../wording';
import { ratingName } from '../../cards';
import { FLAGS } from '../flags';
import type { Difference, Marked } from './protocol';

// A thing's two states in the journal, as a person would compare them.

const MAX_CHARACTERS = 5000;
/** Texts that differ in more words are shown with none marked. */
const MAX_EDITS = 300;
/** Where a row of Anki's review log has its rating. */
const RATING_COLUMN = 3;

/** The day that a collection's day 0 is, in days since 1970, where that is known. */
export type FirstDay = number | undefined;

type Words = Record<string, string | undefined>;

const LABELS: Words = {
  desc: 'Description',
  newLimit: 'New cards a day',
  reviewLimit: 'Reviews a day',
  desiredRetention: 'Retention, in %',
  position: 'Place among new cards',
  interval: 'Interval, in days',
  preset: undefined,
  details: undefined,
  content: undefined,
};

export function differencesOf(before: Parts | null, after: Parts | null, firstDay: FirstDay): Difference[] {
  const [was, is] = [inWords(before, after, firstDay), inWords(after, before, firstDay)];
  const isEdit = before && after;
  const parts = union(Object.keys(was), Object.keys(is)).flatMap((part): Difference | [] => {
    const [what, then, now] = [part.replace(/^field /, ''), was[part] ?? '', is[part] ?? ''];
    if (then === now) return [];
    return isEdit && part !== 'Answer'
      ? { what, ...marked(then, now) }
      : { what, value: abridged(now || `${then}${isEdit ? ', taken back' : ''}`) };
  });
  // A record has only the tags that came or went.
  const tags = [
    { what: isEdit ? 'Tags added' : 'Tags', value: difference(tagsOf(after), tagsOf(before)).join(' ') },
    { what: isEdit ? 'Tags removed' : 'Tags', value: difference(tagsOf(before), tagsOf(after)).join(' ') },
  ];
  return [...parts, ...tags.filter(({ value }) => value)];
}

const tagsOf = (state: Parts | null): string[] => valuesNamed('tag', state ?? {}).map(([tag]) => tag);

/** Each part by its label. A field's label keeps its prefix, since a field may have any name. */
function inWords(state: Parts | null, other: Parts | null, firstDay: FirstDay): Words {
  if (!state) return {};
  const words: Words = {};
  for (const [part, value] of Object.entries(state)) {
    const counterpart = other?.[part];
    if (isEqual(value, counterpart) || part.startsWith('tag ')) continue;
    if (part.startsWith('field ') && typeof value === 'string')
      words[part] = fieldInWords(value, counterpart);
    else if (/^review \d/.test(part)) words.Answer = answerOf(value) ?? words.Answer;
    else Object.assign(words, partInWords(part, value, firstDay));
  }
  return words;
}

/** Where only the formatting differs, it takes the markup to show that. */
function fieldInWords(html: string, other: unknown): string {
  const text = fieldText(html);
  return typeof other === 'string' && fieldText(other) === text ? html : text;
}

function answerOf(row: unknown): string | undefined {
  const rating = (row as number[])[RATING_COLUMN];
  return rating ? ratingName(rating) : undefined;
}

function partInWords(part: string, value: unknown, firstDay: FirstDay): Words {
  switch (part) {
    case 'schedule':
      return scheduleInWords(value as Record<string, number>, firstDay);
    case 'due':
      return typeof value === 'number' ? { Due: dayInWords(value, firstDay) } : {};
    case 'status':
      return { State: upperFirst(String(value).replace(/-.*/, '')) };
    case 'flag':
      return { Flag: FLAGS[value as number] };
    case 'reviews':
    case 'scheduled cards':
      return value ? { [upperFirst(part)]: valueInWords(value) } : {};
    default: {
      // Any other name in camel case is one of Anki's own, which its users never see.
      const label = part in LABELS ? LABELS[part] : /[a-z][A-Z]/.test(part) ? undefined : upperFirst(part);
      return label ? { [label]: valueInWords(value) } : {};
    }
  }
}

function scheduleInWords({ type, due = 0, ivl = 0 }: Record<string, number>, firstDay: FirstDay): Words {
  if (type === CARD_TYPE.new) return { Stage: 'New' };
  return {
    Stage: type === CARD_TYPE.review ? 'Review' : 'Learning',
    Interval: type === CARD_TYPE.review ? count(ivl, 'day') : undefined,
    Due: due >= FIRST_TIMESTAMP ? 'The same day' : dayInWords(due, firstDay),
  };
}

/** In a filtered deck, a card's `due` is only a position, far below 0. */
const dayInWords = (due: number, firstDay: FirstDay): string | undefined =>
  firstDay === undefined || due < 0 ? undefined : dateOfDay(firstDay + due);

function valueInWords(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.map(valueInWords).join(', ');
  if (isPlainObject(value))
    return valueInWords(value.name) ?? Object.values(value).map(valueInWords).join('\n');
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function marked(was: string, is: string): { before: Marked; after: Marked } {
  const words = was && is ? diffWordsWithSpace(was, is, { maxEditLength: MAX_EDITS }) : undefined;
  const side = (text: string, lacks: 'added' | 'removed'): Marked =>
    words
      ?.filter((word) => !word[lacks])
      .map(({ value, added, removed }) => ({ text: abridged(value), differs: added || removed })) ??
    (text ? [{ text: abridged(text) }] : []);
  return { before: side(was, 'added'), after: side(is, 'removed') };
}

const abridged = (text: string): string => shortened(text, MAX_CHARACTERS);
