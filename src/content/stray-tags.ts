const TAG = /<(\/?)([a-z][\w:-]*)[^<>]*>?/gi;
const NEEDS_NO_END = new Set(
  'area br col colgroup dd dt embed hr img input li link meta option p rb rp rt source tbody td tfoot th thead tr track wbr'.split(
    ' ',
  ),
);

/** The first text that a browser takes for a tag that never ends, and so hides: `List<String>`, `a<b`. */
export function strayTag(html: string): string | undefined {
  const tags = Array.from(html.matchAll(TAG), ([text, slash, name = '']) => ({
    text,
    name: name.toLowerCase(),
    isEnd: slash === '/',
  }));
  const ended = new Set(tags.filter(({ isEnd }) => isEnd).map(({ name }) => name));
  const isSound = ({ text, name }: { text: string; name: string }): boolean =>
    text.endsWith('>') && (ended.has(name) || NEEDS_NO_END.has(name) || text.endsWith('/>'));
  return tags.find((tag) => !isSound(tag))?.text;
}
