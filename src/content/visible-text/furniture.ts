import { type Element, isTag, isText } from 'domhandler';
import { hasClass } from './page';
import type { NoteWords } from './note-words';

const MAX_FURNITURE_NODES = 200;
const FURNITURE_NAME =
  /(^|[\s_-])(timer|countdown|stopwatch|tags([_-]?(container|list|line))?|breadcrumbs?|deck([_-]?name)?)(\s|$)/i;
const COMMAND = /^\W*(toggle|reveal|show|hide|play|replay|copy|reset|check|submit|next|prev(ious)?)\b/i;
/** Anki keeps a file whose name starts with `_` for templates to use. */
const TEMPLATE_PICTURE = /^(_|(https?:)?\/\/)|logo|icon/i;

/** What a template puts on every card and that is no part of the question or the answer. */
export function isFurniture(element: Element, note: NoteWords): boolean {
  const { name, attribs } = element;
  if (name === 'img') return TEMPLATE_PICTURE.test(attribs.src ?? '') && !note.names(attribs.src ?? '');

  const isNamed = FURNITURE_NAME.test(`${attribs.id ?? ''} ${attribs.class ?? ''}`);
  const isWebLink = name === 'a' && /^https?:/.test(attribs.href ?? '');
  if (!isNamed && !isWebLink && name !== 'button') return false;

  const inside = firstInside(element);
  const holdsContent = inside.elements.some(
    (child) => hasClass(child, 'cloze') || (child.name === 'img' && !isFurniture(child, note)),
  );
  if (inside.isCut || holdsContent || note.wrote(inside.text)) return false;
  if (name === 'button') return COMMAND.test(inside.text) && !note.isQuotedIn(inside.text);
  return !note.isQuotedIn(inside.text);
}

/** The start of an element's contents. Bounded, since it is asked of elements inside one another. */
export function firstInside(element: Element): { text: string; elements: Element[]; isCut: boolean } {
  const found = { text: '', elements: [] as Element[], isCut: false };
  const pending = element.children.toReversed();
  for (let count = 0; pending.length > 0 && count < MAX_FURNITURE_NODES; count++) {
    const node = pending.pop();
    if (node && isText(node)) found.text += ` ${node.data}`;
    if (!node || !isTag(node) || node.name === 'script' || node.name === 'style') continue;
    found.elements.push(node);
    for (const child of node.children.toReversed()) pending.push(child);
  }
  return { ...found, text: found.text.replace(/\s+/g, ' ').trim(), isCut: pending.length > 0 };
}
