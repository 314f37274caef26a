import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { firstInside } from './furniture';
import type { NoteWords } from './note-words';
import type { Page } from './page';

const MAX_LABEL_CHARACTERS = 60;

/** A hidden part that a template opens on a click. */
export interface Fold {
  label: string;
  content: Element;
  /** False when it holds nothing of the note's, as a panel of settings does. */
  isOfNote: boolean;
}

/** The fold that `control` opens, if it is a button of the template's with something hidden right after it. */
export function foldAt(control: Element, page: Page, note: NoteWords): Fold | undefined {
  if (!isControl(control)) return undefined;
  const content = neighbour(control, 'next');
  if (!content || !page.lookOf(content).gone || /^(script|style)$/.test(content.name)) return undefined;

  const { text } = firstInside(control);
  const before = neighbour(control, 'prev');
  // The last of a row of choices is often followed by the hidden answer.
  const isChoice = before?.name === control.name && isControl(before) && !page.lookOf(before).gone;
  if (isChoice || text.length > MAX_LABEL_CHARACTERS || note.isQuotedIn(text)) return undefined;

  const holder = control.parent && isTag(control.parent) ? control.parent.attribs : {};
  const label = text || control.attribs.title || holder['data-name'] || content.attribs.id || 'more';
  const inside = firstInside(content);
  const hasMedia = inside.elements.some(({ attribs }) => attribs.src && note.names(attribs.src));
  return { label, content, isOfNote: hasMedia || note.wrote(inside.text) || note.isQuotedIn(inside.text) };
}

function isControl({ name, attribs }: Element): boolean {
  return !attribs['data-play'] && (name === 'button' || attribs.role === 'button' || 'onclick' in attribs);
}

function neighbour(element: Element, direction: 'next' | 'prev'): Element | undefined {
  let node: AnyNode | null = element[direction];
  while (node && (isTag(node) ? node.name === 'br' : !isText(node) || node.data.trim() === '')) {
    node = node[direction];
  }
  return node && isTag(node) ? node : undefined;
}
