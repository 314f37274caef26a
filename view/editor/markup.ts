// What the editor knows about the text of a field. Nothing here touches the page.

import { gapNumbers } from '../../src/content/cloze';

/** The elements that a field is shown with as formatted text. None of them runs or loads anything. */
export const TAGS = new Set(
  'b strong i em u s strike sub sup mark small code kbd span font ruby rb rt br div p ul ol li img'.split(
    ' ',
  ),
);

/** Only what cannot load a file, or leave its field. */
const STYLE =
  /^(\s*(color|background-color|font-(weight|style|size)|text-(align|decoration(-line)?))\s*:([\w\s#%.,-]|rgba?\([\d\s.,%]*\))*(;|$))*\s*$/i;
/** A name in the media folder, and no address. */
const FILE_NAME = /^[^:/\\]+$/;
const ATTRIBUTES = new Map(
  Object.entries({
    style: STYLE,
    src: FILE_NAME,
    alt: /^/,
    dir: /^(ltr|rtl|auto)$/,
    color: /^#?\w+$/,
    width: /^\d+$/,
    height: /^\d+$/,
  }),
);

const TAG = /<\/?([a-z]+)((?:\s+[a-z]+="[^"<>]*")*)\s*\/?>/gi;
const ATTRIBUTE = /([a-z]+)="([^"]*)"/gi;

export const isAllowed = (attribute: string, value: string): boolean =>
  ATTRIBUTES.get(attribute)?.test(value) ?? false;

/** Whether formatted text can hold all of this field. Any other is edited as its source, so that nothing is lost. */
export function isSimple(html: string): boolean {
  const rest = html.replace(TAG, (tag, name: string, attributes: string) => {
    const isKnown =
      TAGS.has(name.toLowerCase()) &&
      [...attributes.matchAll(ATTRIBUTE)].every(([, key = '', value = '']) => isAllowed(key, value));
    return isKnown ? ' ' : tag;
  });
  return !/<[a-z/!?]/i.test(rest);
}

export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export const attribute = (name: string, value: string): string =>
  ` ${name}="${escaped(value).replaceAll('"', '&quot;')}"`;

/** A browser types a space beside a tag as one that does not break, which a search would not find. */
export function withPlainSpaces(typed: string, source: string): string {
  const hasItsOwn = /&nbsp;|&#160;|\u00a0/.test(source);
  return hasItsOwn ? typed : typed.replace(/(?<!^| |&nbsp;|<br>)&nbsp;(?! |&nbsp;)/g, ' ');
}

/** The highest number that a gap has in any of these fields, or 0. */
export const lastGap = (fields: string[]): number => Math.max(0, ...fields.flatMap(gapNumbers));

export const tagsIn = (text: string): string[] => [...new Set(text.split(/\s+/).filter(Boolean))];
