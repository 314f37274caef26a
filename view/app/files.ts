import { retry } from 'es-toolkit';
import { PIECE_BYTES } from '../../src/features/views/file-limits';
import type { Replies } from '../../src/features/views/protocol';
import { ask } from './client';

export const FILE_TYPES = '.csv,.tsv,.txt,.xlsx,.md,.markdown,.apkg,.colpkg';
/** Long enough for a browser to have begun saving. */
const SAVING_MS = 60_000;
const RETRIES = 2;
const RETRY_MS = 1000;

/** Sends a file to the server, and gives its id there. `onProgress` gets the share that has arrived. */
export async function upload(file: File, onProgress?: (share: number) => void): Promise<string> {
  const { name, size } = file;
  let id: string | undefined;
  try {
    for (let offset = 0; id === undefined || offset < size; offset += PIECE_BYTES) {
      onProgress?.(offset / (size || 1));
      const piece = {
        id,
        name,
        size,
        offset,
        data: await base64Of(file.slice(offset, offset + PIECE_BYTES)),
      };
      // One lost piece must not cost a long upload.
      ({ id } = await retry(() => ask('upload', piece), { retries: id ? RETRIES : 0, delay: RETRY_MS }));
    }
    return id;
  } catch (error) {
    if (id) void ask('discard', { id }).catch(() => undefined);
    throw error;
  }
}

function base64Of(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error('That file cannot be read. Choose a file, not a folder.'));
    reader.readAsDataURL(piece);
  });
}

/** A file that is in transit on the server, in base64. */
export async function fetchPieces(file: { id: string; name: string }): Promise<string[]> {
  const pieces: string[] = [];
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const { data, next }: Replies['download'] = await ask('download', {
      id: file.id,
      name: file.name,
      offset,
    });
    pieces.push(data);
    offset = next;
  }
  return pieces;
}

/** Has the browser save a file that the server has made. */
export async function download(file: Replies['export']): Promise<void> {
  const pieces = (await fetchPieces(file)).map((data) =>
    Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  );
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
