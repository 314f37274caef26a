import { latexText } from '../../src/content/latex';
import type { MediaFile } from './messages';

export type FileLoader = (name: string) => Promise<MediaFile>;

const COMMENT = /\/\*[^]*?\*\//g;
const IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s);]+))[^;\n]*;?/g;
const IMPORT_CONDITIONS = /^["'\s)]*(layer(?:\([^)]*\))?)?\s*([^;]*)/;
const MAX_IMPORT_DEPTH = 4;
const FONT_FACE = /@font-face\s*\{[^}]*\}/g;
const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)/g;

const seenFonts = new Set<string>();

/** Puts each picture, video and sound into its element, or a note in the element's place. */
export async function embedMedia(content: ParentNode, load: FileLoader): Promise<void> {
  const sources = [...content.querySelectorAll('[src]:not(script)')].map(async (element) => {
    const problem = await embedSource(element, load);
    if (!problem) return;
    // Anki makes the picture of a formula only where LaTeX is installed.
    const source = element.matches('img.latex') ? element.getAttribute('alt') : null;
    (element.closest('audio, video') ?? element).replaceWith(source ? latexText(source) : note(problem));
  });
  const styles = [...content.querySelectorAll('[style*="url("]')].map(async (element) => {
    element.setAttribute('style', await embedUrls(element.getAttribute('style') ?? '', load));
  });
  await Promise.all([...sources, ...styles]);
}

/** Brings in the style sheets, fonts and pictures that `css` names in the media folder. */
export async function embedInCss(css: string, load: FileLoader): Promise<string> {
  const whole = await withImports(css, load, MAX_IMPORT_DEPTH);
  for (const [rule] of whole.matchAll(FONT_FACE)) void addFont(rule, load);
  return embedUrls(whole.replace(FONT_FACE, ''), load);
}

/** Undefined for a file that cannot be had. */
export async function textOfFile(name: string, load: FileLoader): Promise<string | undefined> {
  const file = isStored(name) ? await load(name) : undefined;
  return file && 'data' in file ? new TextDecoder().decode(bytesOf(file.data)) : undefined;
}

function withImports(css: string, load: FileLoader, depth: number): Promise<string> {
  return replaceFiles(css.replace(COMMENT, ''), IMPORT, async (name, written) => {
    if (depth === 0) return '';
    const sheet = await withImports((await textOfFile(name, load)) ?? '', load, depth - 1);
    const [, layer, media] = IMPORT_CONDITIONS.exec(written.slice(written.indexOf(name) + name.length)) ?? [];
    const layered = layer ? `@layer ${layer.slice('layer('.length, -1)} {${sheet}}` : sheet;
    return media ? `@media ${media} {${layered}}` : layered;
  });
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** Returns what went wrong, if anything did. */
async function embedSource(element: Element, load: FileLoader): Promise<string | undefined> {
  const name = element.getAttribute('src')?.trim() ?? '';
  if (/^(data|blob):/.test(name)) return undefined;
  element.removeAttribute('src');
  if (!isStored(name)) return name && 'A picture or clip from the web is not loaded here.';

  const file = await load(name);
  if ('problem' in file) return file.problem;
  const url = dataUrl(file);
  element.setAttribute('src', url);
  if (element.localName !== 'img') return undefined;
  return (await isPicture(url))
    ? undefined
    : `The picture "${name}" is damaged, or of a kind not shown here.`;
}

function isPicture(src: string): Promise<boolean> {
  return new Promise((resolve) => {
    Object.assign(new Image(), { onload: () => resolve(true), onerror: () => resolve(false), src });
  });
}

function embedUrls(css: string, load: FileLoader): Promise<string> {
  return replaceFiles(css, CSS_URL, async (name, written) => {
    if (!isStored(name)) return written;
    const file = await load(name);
    return 'data' in file ? `url("${dataUrl(file)}")` : 'none';
  });
}

/** A host's policy forbids fonts by URL, even `data:` ones, but not fonts made from bytes. */
async function addFont(rule: string, load: FileLoader): Promise<void> {
  if (seenFonts.has(rule)) return;
  seenFonts.add(rule);
  const name = [...rule.matchAll(CSS_URL)].map(nameIn).find((url) => isStored(url) && !/\.eot/.test(url));
  const file = name ? await load(name) : undefined;
  if (!file || 'problem' in file) return;
  const value = (property: string): string =>
    new RegExp(`font-${property}\\s*:\\s*["']?([^;}"']+)`).exec(rule)?.[1]?.trim() ?? 'normal';
  const descriptors = { weight: value('weight'), style: value('style') };
  document.fonts.add(new FontFace(value('family'), bytesOf(file.data), descriptors));
}

async function replaceFiles(
  css: string,
  pattern: RegExp,
  replace: (name: string, written: string) => Promise<string>,
): Promise<string> {
  const matches = [...css.matchAll(pattern)];
  const replacements = await Promise.all(matches.map((match) => replace(nameIn(match), match[0])));
  return css.replace(pattern, () => replacements.shift() ?? '');
}

function nameIn([, doubleQuoted, singleQuoted, bare]: RegExpMatchArray): string {
  return doubleQuoted ?? singleQuoted ?? bare ?? '';
}

export function isStored(name: string): boolean {
  return name !== '' && !/^(data:|blob:|#|([a-z]+:)?\/\/)/i.test(name);
}

function dataUrl({ mimeType, data }: { mimeType: string; data: string }): string {
  return `data:${mimeType};base64,${data}`;
}

function note(text: string): HTMLElement {
  return Object.assign(document.createElement('span'), { className: 'view-note', textContent: text });
}
