const UNREAD = /<!--.*?(?:-->|$)|<(script|style)\b.*?(?:<\/\1|$)/;
const TAG = new RegExp(`${UNREAD.source}|<(/?)([a-z][\\w:-]*)(?:[^<>=]+|="[^"]{0,2000}"|=)*>?`, 'gis');
const NEEDS_NO_END = new Set(
  'area br col colgroup dd dt embed hr img input li link meta option p rb rp rt source tbody td tfoot th thead tr track wbr'.split(
    ' ',
  ),
);

/** The elements that fields use, as a pattern. Anki writes them in lower case, which tells `<b>` from `Box<B>`. */
export const ELEMENTS = {
  formatting: 'a|b|br|code|div|em|font|i|img|mark|p|s|span|strong|sub|sup|u|wbr',
  other:
    'audio|big|blockquote|center|h[1-6]|hr|li|ol|pre|rb|rt|ruby|script|small|style|table|tbody|td|th|tr|ul|video',
};
const ELEMENT = new RegExp(`^</?(${ELEMENTS.formatting}|${ELEMENTS.other})(\\s*|\\s.*=.*)>$`, 's');

/** Makes text of what a browser would hide as a tag that never ends, such as `List<String>` or `a<b`. */
export function showStrayTags(html: string): string {
  const ended = new Set(
    Array.from(html.matchAll(/<\/([a-z][\w:-]*)/gi), ([, name = '']) => name.toLowerCase()),
  );
  return html.replace(TAG, (text, _, __, name: string | undefined) => {
    if (name === undefined || ELEMENT.test(text)) return text;
    const isPaired = ended.has(name.toLowerCase()) || NEEDS_NO_END.has(name.toLowerCase());
    // A tag whose attribute holds a bracket is cut short here.
    const isTag = text.endsWith('>') ? isPaired || text.endsWith('/>') : /\s[\w-]+=["']/.test(text);
    return isTag ? text : text.replace('<', '&lt;').replace('>', '&gt;');
  });
}
