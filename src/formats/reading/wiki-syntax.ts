/** What Obsidian and Logseq add to Markdown. */

import type { Line } from './markdown-lines';
import { changeProse } from './prose';

const EMBED = /!\[\[([^[\]|#\n]+)(?:\\?\|[^[\]\n]*)?\]\]/g;
const PICTURE = /\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp)$/i;
const SOUND = /\.(3gp|flac|m4a|mkv|mov|mp3|mp4|oga|ogg|ogv|opus|wav|webm)$/i;
const LABELLED_LINK = /(?<!!)\[([^[\]\n]+)\]\(\[\[[^[\]\n]+\]\]\)/g;
const LINK = /(?<!!)#?\[\[([^[\]|\n]+)(?:\|([^[\]\n]+))?\]\]/g;
const MARKED = /(==|\^\^)(?=[^\s=])(.{1,1000}?)(?<=\S)\1/g;

/** A tag has a character that is not a digit, so "#1" is none. */
export const HASHTAG = String.raw`#(?:\[\[[^[\]\n]+\]\]|(?=\d*[^\s\d#,.;:!?()[\]])[^\s#,.;:!?()[\]]+)`;
/** Stands for text that is kept elsewhere: an embedded note, or a reference to a block. */
export const REFERENCE = /!\[\[[^[\]\n]+\]\]|\(\([\da-f-]{36}\)\)|\{\{embed [^{}\n]+\}\}/;

/** `![[cell.png|300]]` as Markdown's picture, and `![[word.mp3]]` as Anki's sound. */
export function withEmbeds(line: Line): Line {
  if (line.isVerbatim || !line.text.includes('![[')) return line;
  const convert = (embed: string, target: string): string => {
    const name = target.replace(/\\$/, '').trim();
    if (PICTURE.test(name)) return `![](${name.replace(/[ %()<>$]/g, percentEncoded)})`;
    return SOUND.test(name) ? `[sound:${name.split('/').at(-1)}]` : embed;
  };
  return { ...line, text: changeProse(line.text, (prose) => prose.replace(EMBED, convert)) };
}

/** A field as it reads in the editor: links are their text, and highlights are marked. */
export function fromWiki(field: string): string {
  return changeProse(field, (prose) =>
    prose
      .replace(LABELLED_LINK, '$1')
      .replace(LINK, (_, page: string, label?: string) => label ?? page)
      .replace(MARKED, '<mark>$2</mark>'),
  );
}

/** The names of the hashtags in a text. */
export function hashtagsIn(text: string): string[] {
  return (text.match(new RegExp(HASHTAG, 'g')) ?? []).map((tag) => tag.replace(/^#(\[\[)?|\]\]$/g, ''));
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
