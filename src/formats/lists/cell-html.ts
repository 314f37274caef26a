import { watchedIfLong } from '../../watchdog';

const TAG_NAMES =
  'a|b|big|blockquote|br|center|code|del|div|em|font|h[1-6]|hr|i|img|li|mark|ol|p|pre|rb|rp|rt|ruby|s|small|' +
  'span|strong|sub|sup|table|tbody|td|th|thead|tr|u|ul';
// An attribute needs a value, which keeps "a<b and c>d" text, and may not be a script's handler.
const ATTRIBUTE = `\\s+(?!on)[\\w-]+\\s*=\\s*(?:"[^"]*"|'[^']*'|[^\\s"'<>]+)`;
const MARKUP = new RegExp(
  `(</?(?:${TAG_NAMES})(?:${ATTRIBUTE})*\\s*/?>|&(?:[a-z]{2,8}|#\\d+|#x[\\da-f]+);)`,
  'i',
);
const SURELY_HTML = new RegExp(
  `</(?:${TAG_NAMES})>|<img\\s|[^\\s]\\s*<br\\s*/?>\\s*[^\\s]|\\S&nbsp;|\\w ?&(?:amp|lt|gt|quot|#\\d+); ?\\w`,
  'i',
);

export function textToHtml(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\n', '<br>');
}

/**
 * A cell as a field's HTML. Unless the file says which it holds, formatting such as `<b>bold</b>` is kept,
 * while `Map<K, V>` and a lone `<div>` stay text.
 */
export function cellToHtml(cell: string, isHtml: boolean | undefined): string {
  if (isHtml) return cell;
  const text = cell.trim();
  if (isHtml === false) return textToHtml(text);
  const parts = watchedIfLong(text, () => (SURELY_HTML.test(text) ? text.split(MARKUP) : [text]));
  return parts.map((part, index) => (index % 2 === 1 ? part : textToHtml(part))).join('');
}
