import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { decodeHTML, escapeUTF8 } from 'entities';
import { uniq } from 'es-toolkit';
import { Parser } from 'htmlparser2';

// The names of media files: when two are the same, what Anki makes of one, and how a field spells one.

const MAX_NAME_BYTES = 120;
const MAX_EXTENSION_BYTES = 10;
const DROPPED_BY_ANKI = /[[\]<>:"/?*^\\|\p{Cn}]|(?=\p{ASCII})\p{Cc}/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[1-9]|lpt[1-9])(?=\.|$)/i;

const NOT_A_FILE = /^$|^[a-z][a-z0-9+.-]*:|^\/\/|\{\{/i;
const SOUND = /\[sound:([^\n]{1,1000}?)\]/g;
const MEDIA_TAG = /<(?:img|audio|video|source|object)\b/i;
const ATTRIBUTE = /(\b(?:src|data)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gi;

/**
 * Equal for names that are one file on some disk. Windows ignores case, and macOS also the Unicode form.
 * A collection syncs to both, so such names must never be given to different files.
 */
export function mediaKey(name: string): string {
  return name.normalize().toLowerCase().replaceAll('ß', 'ss').replaceAll('ς', 'σ');
}

/** Templates use the files that start with an underscore, and LaTeX's pictures are named by a hash. No field names them. */
export const isStaticFile = (name: string): boolean => /^(_|latex-)/.test(name);

/** Of these files, the one that a person means by a name: the closest in spelling. */
export function fileNamed(name: string, files: string[]): string | undefined {
  const composed = (text: string): string => text.normalize();
  for (const spell of [String, composed, (text: string): string => composed(text).toLowerCase()]) {
    const found = files.find((file) => spell(file) === spell(name));
    if (found !== undefined) return found;
  }
}

/** The name as Anki mends it, so that every system can hold it. */
export function legalName(name: string): string {
  const plain = name
    .normalize()
    .replace(DROPPED_BY_ANKI, '')
    .replaceAll('\u00a0', ' ')
    .replace(WINDOWS_DEVICE, '$1_');
  const withSafeEnd = (text: string): string => text.replace(/[ .]$/, '$&_');
  if (Buffer.byteLength(withSafeEnd(plain)) <= MAX_NAME_BYTES) return withSafeEnd(plain);
  return withSafeEnd(stemAndExtension(withSafeEnd(plain), MAX_NAME_BYTES).filter(Boolean).join('.'));
}

/** The name that Anki gives a new file. Before 26.05 it kept the capitals. */
export const newFileName = (name: string): string => legalName(name).toLowerCase();

/** The name that Anki gives a file whose own is taken. */
export function hashedName(name: string, bytes: Uint8Array): string {
  const hash = createHash('sha1').update(bytes).digest('hex');
  const [stem, extension] = stemAndExtension(name, MAX_NAME_BYTES - hash.length - 1);
  return legalName(`${stem}-${hash}.${extension}`);
}

function stemAndExtension(name: string, maxBytes: number): [string, string] {
  const cut = (text: string, bytes: number): string =>
    text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
  const dot = name.includes('.') ? name.lastIndexOf('.') : name.length;
  const extension = cut(name.slice(dot + 1), MAX_EXTENSION_BYTES);
  return [cut(name.slice(0, dot), maxBytes - Buffer.byteLength(extension) - 2), extension];
}

/** What a field shows or plays: the source of each picture, sound and video. */
export function sourcesIn(html: string): string[] {
  const sources = [...html.matchAll(SOUND)].map(([, name = '']) => decodeHTML(name));
  if (!MEDIA_TAG.test(html)) return sources;
  new Parser({
    onopentag(tag, { src, data }) {
      const source = src ?? data;
      if (source !== undefined && MEDIA_TAG.test(`<${tag}`)) sources.push(source);
    },
  }).end(html);
  return sources;
}

/** The keys of the files that a source may mean. It may have %20 for a space, or characters that Anki drops. */
export function keysOfSource(source: string): string[] {
  return uniq(
    uniq([source, unescape(source)])
      .flatMap((name) => [name, legalName(name)])
      .map(mediaKey),
  );
}

/** Whether a source names a file, and none of those whose keys are `present`. */
export const isMissing = (source: string, present: Set<string>): boolean =>
  !NOT_A_FILE.test(source) && !keysOfSource(source).some((key) => present.has(key));

/** A field that shows and plays other files. `renamed` has the new names, by the `legalName` of the old. */
export function withSourcesRenamed(html: string, renamed: Map<string, string>): string {
  const newName = (written: string): string | undefined => {
    const source = decodeHTML(written);
    const name = renamed.get(legalName(source)) ?? renamed.get(legalName(unescape(source)));
    return name && escapeUTF8(name).replaceAll('&apos;', "'");
  };
  return html
    .replace(SOUND, (whole, written: string) => {
      const name = newName(written);
      return name ? `[sound:${name}]` : whole;
    })
    .replace(ATTRIBUTE, (whole, start: string, double?: string, single?: string, bare?: string) => {
      const name = newName(double ?? single ?? bare ?? '');
      return name ? `${start}"${name}"` : whole;
    });
}
