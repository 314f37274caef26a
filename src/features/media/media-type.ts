import { extname } from 'node:path';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

const MEDIA = /^(image|audio|video)\/|^application\/(ogg|mp4)$/;
// What templates load: style sheets, scripts, fonts and their data.
const TEMPLATE_ASSET = /^font\/|^text\/(css|javascript|plain)$|^application\/json$/;
const SVG_PROLOG_BYTES = 64 * 1024;

/** A picture, sound or video, or a type that only MEDIA_ALLOWED_TYPES admits. */
type Admitted = 'media' | 'other';

/** Judges a path before the disk is asked, so that a refusal does not tell whether a document exists. */
export async function checkPathName(path: string, allowed: string[]): Promise<Admitted> {
  const named = await typeOfName(path);
  if (named === undefined || MEDIA.test(named)) return 'media';
  if (allowed.includes(named)) return 'other';
  throw notMedia(path, named);
}

/** For bytes that we fetched on the caller's behalf: they must really be media, whatever they are called. */
export async function checkFetched(
  bytes: Buffer,
  source: { name: string; shown: string },
  allowed: string[],
): Promise<Admitted> {
  const [named, real] = await Promise.all([typeOfName(source.name), typeOfContent(bytes)]);
  const passes = (type: string): boolean => MEDIA.test(type) || allowed.includes(type);
  // Text formats have no signature, so one that the user allowed is taken by its name.
  const accepted = real
    ? passes(real) && passes(named ?? real)
    : named !== undefined && allowed.includes(named);
  if (!accepted) throw notMedia(source.shown, real && passes(real) ? named : real);
  return MEDIA.test(real ?? '') ? 'media' : 'other';
}

/** For bytes that the caller sent. Returns a warning when they are not the media that their name promises. */
export async function checkSent(
  bytes: Buffer,
  filename: string,
  allowed: string[],
): Promise<string | undefined> {
  const [named, real] = await Promise.all([typeOfName(filename), typeOfContent(bytes)]);
  const passes = (type: string): boolean =>
    MEDIA.test(type) || TEMPLATE_ASSET.test(type) || allowed.includes(type);
  const type = named ?? real;
  if (!type || !passes(type)) throw notMedia(filename, type);
  if (MEDIA.test(type) && !MEDIA.test(real ?? ''))
    return `The data does not look like ${type}, so Anki may not show or play it.`;
}

function notMedia(source: string, type: string | undefined): InputError {
  return new InputError(
    `${quote(source)} is not a picture, audio or video file${type ? ` (it is ${type})` : ''}, so nothing was stored. ` +
      'MEDIA_ALLOWED_TYPES admits other types.',
  );
}

async function typeOfName(name: string): Promise<string | undefined> {
  const { lookup } = await import('mime-types');
  return lookup(extname(name)) || undefined;
}

async function typeOfContent(bytes: Buffer): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = (await fileTypeFromBuffer(bytes))?.mime.split(';')[0];
  return (!type || type === 'application/xml') && (await isSvg(bytes)) ? 'image/svg+xml' : type;
}

async function isSvg(bytes: Buffer): Promise<boolean> {
  const { DomUtils, parseDocument } = await import('htmlparser2');
  const head = bytes.toString('utf8', 0, SVG_PROLOG_BYTES).trimStart();
  return (
    head.startsWith('<') &&
    parseDocument(head, { xmlMode: true }).children.find(DomUtils.isTag)?.name === 'svg'
  );
}
