import { once } from 'es-toolkit';
import type { BroughtFile } from '../../src/features/views/editor/protocol';
import { MAX_BROUGHT_MIB } from '../../src/features/views/editor/rules';
import { fetchPieces, upload } from '../app/files';
import { media } from '../app/media';

// The pictures and sounds that a user brings. They wait on the server, and are stored only with their note.

export const BROUGHT_TYPES = 'image/*,audio/*';
const SOUND = /\.(mp3|m4a|aac|ogg|oga|opus|wav|flac)$/i;
const PICTURE_EXTENSIONS: Record<string, string> = {
  'image/png': '.png',
  'image/jpeg': '.jpg',
  'image/gif': '.gif',
  'image/webp': '.webp',
};
/** A phone's photo would be a burden to every sync. */
const MAX_UNCHANGED_BYTES = 500_000;
const MAX_SIDE = 1600;
const JPEG_QUALITY = 0.85;

export async function bring(given: File): Promise<BroughtFile> {
  const sound = SOUND.exec(given.name)?.[0].toLowerCase();
  const content = sound ? given : await pictureOf(given);
  if (content.size === 0) throw new Error(`"${given.name}" is empty.`);
  if (content.size > MAX_BROUGHT_MIB * 2 ** 20)
    throw new Error(`"${given.name}" is too large for a card. The limit is ${MAX_BROUGHT_MIB} MB.`);
  const name = `paste-${randomKey()}${sound ?? PICTURE_EXTENSIONS[content.type]}`;
  const file = { id: await upload(new File([content], name)), name, type: content.type || 'audio/mpeg' };
  showFiles([file]);
  return file;
}

export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(2)).join('');

export const isSound = ({ name }: BroughtFile): boolean => SOUND.test(name);

export const markupOf = (file: BroughtFile): string =>
  isSound(file) ? `[sound:${file.name}]` : `<img src="${file.name}">`;

/** Those that have not been taken out again. */
export function usedIn(fields: Record<string, string>, files: BroughtFile[]): BroughtFile[] {
  return files.filter(({ name }) => Object.values(fields).some((value) => value.includes(name)));
}

/** Lets the fields and the preview find them. */
export function showFiles(files: BroughtFile[]): void {
  for (const file of files) {
    // Fetched once, since the server keeps an upload only for an hour.
    media.provide(
      file.name,
      once(() =>
        fetchPieces(file).then(
          (pieces) => ({ mimeType: file.type, data: pieces.join('') }),
          () => ({ problem: 'This file is no longer here. Take it out, and put it in again.' }),
        ),
      ),
    );
  }
}

/** As a picture that every Anki shows. */
async function pictureOf(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      `"${file.name}" is not a picture or a sound that a card can hold. Use PNG, JPEG, GIF or WebP, or MP3, M4A, OGG, WAV or FLAC.`,
    );
  });
  if (file.size <= MAX_UNCHANGED_BYTES && file.type in PICTURE_EXTENSIONS) return file;

  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
}
