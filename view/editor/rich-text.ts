// Between a field's HTML and the elements that show it. The field's own HTML never enters the page: it is parsed
// in a document that loads and runs nothing, and new elements are made for what the whitelist allows.

import { media } from '../app/media';
import { attribute, escaped, isAllowed, TAGS } from './markup';

/** Holds a picture's name, since `src` holds its data. */
const NAME = 'data-file';
const EMPTY_TAGS = ['br', 'img'];

export const parsed = (html: string): HTMLElement =>
  new DOMParser().parseFromString(`<body>${html}`, 'text/html').body;

export function nodesOf(html: string): Node[] {
  return [...parsed(html).childNodes].flatMap(copyOf);
}

function copyOf(node: Node): Node[] {
  if (node instanceof Text) return [new Text(node.data)];
  if (!(node instanceof Element) || node.matches('script, style')) return [];
  const children = [...node.childNodes].flatMap(copyOf);
  if (!TAGS.has(node.localName)) return children;
  const copy = document.createElement(node.localName);
  for (const [name, value] of attributesOf(node)) copy.setAttribute(name === 'src' ? NAME : name, value);
  copy.append(...children);
  return [copy];
}

function attributesOf(element: Element): [name: string, value: string][] {
  return [...element.attributes]
    .map(({ name, value }): [string, string] => [name === NAME ? 'src' : name, value])
    .filter(([name, value]) => isAllowed(name, value));
}

/** The field that a box holds. */
export function htmlOf(box: Element): string {
  // A browser props up an empty last line with a break.
  return childrenOf(box).replace(/<br>$/, '');
}

function childrenOf(parent: Node): string {
  const parts = [...parent.childNodes].map((node) => {
    if (node instanceof Text) return escaped(node.data).replaceAll('\u00a0', '&nbsp;');
    if (!(node instanceof Element)) return '';
    const tag = node.localName;
    if (!TAGS.has(tag)) return childrenOf(node);
    const attributes = attributesOf(node).map(([name, value]) => attribute(name, value));
    const opening = `<${tag}${attributes.join('')}>`;
    return EMPTY_TAGS.includes(tag) ? opening : `${opening}${childrenOf(node)}</${tag}>`;
  });
  return parts.join('');
}

/** The same as HTML that is safe to insert, which is the only way in that the browser's Undo knows. */
export function insertable(html: string): string {
  const holder = document.createElement('div');
  holder.append(...nodesOf(html));
  return holder.innerHTML;
}

/** Whether it was copied from a field that shows a picture. */
export const holdsPicture = (html: string): boolean => html.includes(`${NAME}=`);

export function showPictures(box: Element): void {
  for (const picture of box.querySelectorAll(`img[${NAME}]:not([src])`)) {
    void addressOfPicture(picture.getAttribute(NAME) ?? '').then((src) => picture.setAttribute('src', src));
  }
}

/** One that cannot be had shows as a broken picture, which can be deleted. */
export async function addressOfPicture(name: string): Promise<string> {
  const file = await media.load(name);
  return 'data' in file ? `data:${file.mimeType};base64,${file.data}` : 'data:,';
}
