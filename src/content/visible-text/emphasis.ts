import type { Element } from 'domhandler';
import { unlessTooIntricate, watchedIfLong } from '../../watchdog';
import type { Look } from '../css/look';

/** Anki's gaps, and the ones that Enhanced Cloze shows beside the asked one, which then stands out alone. */
const GAP_CLASS = /(^|\s)(cloze|cloze-inactive|pseudo-cloze)(\s|$)/;

type Marks = [open: string, close: string];

/**
 * The marks for an element that stands out from the text around it. Markdown has no colour, so a
 * highlighted word is given as bold.
 */
export function emphasisOf(element: Element, look: Look, around: Look, isInBold: boolean): Marks[] {
  // Every link and every cloze gap has a style, which says nothing about this one.
  if (look.block || look.verbatim || /^(a|td|th|rt|button)$/.test(element.name)) return [];
  if (GAP_CLASS.test(element.attribs.class ?? '')) return [];
  const isBold = (look.bold && !around.bold) || look.highlighted;
  const marks: (Marks | false)[] = [
    isBold && !isInBold && ['**', '**'],
    look.italic && !around.italic && ['*', '*'],
    look.underlined && ['<u>', '</u>'],
    look.struck && ['~~', '~~'],
  ];
  return marks.filter((mark) => mark !== false);
}

/** Emphasis on all of a side sets nothing apart. */
export function withoutOverallEmphasis(text: string): string {
  return text.replace(/^(\*{1,3})([^*\n]+)\1$/, '$2');
}

export function withoutEmphasis(text: string): string {
  const unmark = (): string => text.replace(/<\/?u>/g, '').replace(/(\*{1,3}|~~)(\S(?:.*?\S)??)\1/g, '$2');
  return unlessTooIntricate(() => watchedIfLong(text, unmark)) ?? text;
}
