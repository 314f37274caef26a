import { decodeHTML } from 'entities';

const ENDINGS: Record<string, RegExp> = { '!--': /-->/g, style: /<\/style>/gi, script: /<\/script>/gi };

/**
 * HTML less its comments, styles, scripts and tags, as Anki strips it: a `<` that nothing closes is text.
 * It builds no tree, and its time is in proportion to the length of any text.
 */
export function withoutMarkup(html: string): string {
  const opening = /<(!--|style|script)?/gi;
  const neverEnded = new Set<string>();
  let text = '';
  let from = 0;
  for (let tag = opening.exec(html); tag; tag = opening.exec(html)) {
    const kind = tag[1]?.toLowerCase() ?? '';
    const ending = neverEnded.has(kind) ? undefined : ENDINGS[kind];
    if (ending) ending.lastIndex = opening.lastIndex;
    const isBlock = ending?.test(html);
    if (!isBlock) neverEnded.add(kind);
    const end = isBlock && ending ? ending.lastIndex : html.indexOf('>', tag.index) + 1;
    if (end === 0) break;
    text += html.slice(from, tag.index);
    from = opening.lastIndex = end;
  }
  return decodeHTML(text + html.slice(from));
}
