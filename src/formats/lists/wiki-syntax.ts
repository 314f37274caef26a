/** What Obsidian and Logseq add to Markdown. */

import { unescape } from 'node:querystring';
import type { Line } from './markdown-lines';
import { changeProse } from './prose';

const EMBED = /!\[\[([^[\]|#\n]+)(?:(?:#|\\?\|)[^[\]\n]*)?\]\]/g;
const AS_PICTURE = /!\[[^[\]\n]*\]\(<?([^()<>:\n]+)>?\)/g;
const PICTURE = /\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp)$/i;
const SOUND = /\.(3gp|aac|flac|m4a|mkv|mov|mp3|mp4|oga|ogg|ogv|opus|wav|webm|wma)$/i;
const LABELLED_LINK = /(?<!!)\[([^[\]\n]+)\]\((?:\[\[[^[\]\n]+\]\]|\(\([\da-f-]{36}\)\))\)/g;
const CALLOUT = /^([> ]*>) *\[!([\w-]+)\][+-]? *(.*)$/gm;
const LINK = /(?<!!)#?\[\[([^[\]|\n]+)(?:\|([^[\]\n]+))?\]\]/g;
const MARKED = /(==|\^\^)(?=[^\s=])(.{1,1000}?)(?<=\S)\1/g;

/** A tag has a character that is not a digit, so "#1" is none. */
export const HASHTAG = String.raw`#(?:\[\[[^[\]\n]+\]\]|(?=\d*[^\s\d#,.;:!?()[\]])[^\s#,.;:!?()[\]]+)`;
/** Stands for text that is kept elsewhere: an embedded note, or a reference to a block. */
export const REFERENCE = /!\[\[[^[\]\n]+\]\]|\(\([\da-f-]{36}\)\)|\{\{embed [^{}\n]+\}\}/;

/** `![[cell.png|300]]` as Markdown's picture, and `![[word.mp3]]` or `![](word.mp3)` as Anki's sound. */
export function withEmbeds(line: Line): Line {
  if (line.isVerbatim || !line.text.includes('![')) return line;
  const convert = (embed: string, target: string): string => {
    const name = target.replace(/\\$/, '').trim();
    if (PICTURE.test(name)) return `![](${name.replace(/[ %()<>$]/g, percentEncoded)})`;
    return asSound(embed, name);
  };
  const change = (prose: string): string =>
    prose
      .replace(AS_PICTURE, (embed, path: string) => asSound(embed, unescape(path)))
      .replace(EMBED, convert);
  return { ...line, text: changeProse(line.text, change) };
}

function asSound(embed: string, path: string): string {
  return SOUND.test(path) ? `[sound:${path.split('/').at(-1)}]` : embed;
}

/** A field as it reads in the editor: links are their text, and highlights are marked. */
export function fromWiki(field: string): string {
  return changeProse(field, (prose) =>
    prose
      .replace(LABELLED_LINK, '$1')
      .replace(LINK, (_, page: string, label?: string) => label ?? titleOf(page))
      .replace(
        CALLOUT,
        (_, marks: string, kind: string, title: string) => `${marks} <b>${title.trim() || kind}</b>`,
      )
      .replace(MARKED, '<mark>$2</mark>'),
  );
}

/** `Page#Heading` reads "Page > Heading", and a block's id says nothing. */
function titleOf(page: string): string {
  return page
    .replace(/(?<=.)#\^[\w-]+$/, '')
    .replace(/^#/, '')
    .replace(/(?<=\S)#(?=\S)/g, ' > ');
}

/** The names of the hashtags in a text. */
export function hashtagsIn(text: string): string[] {
  return (text.match(new RegExp(HASHTAG, 'g')) ?? []).map((tag) => tag.replace(/^#(\[\[)?|\]\]$/g, ''));
}

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
