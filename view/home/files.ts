import { retry } from 'es-toolkit';
import { PIECE_BYTES } from '../../src/features/views/file-limits';
import type { Replies } from '../../src/features/views/protocol';
import type { Ask } from '../hosts/host';

export const FILE_TYPES = '.csv,.tsv,.txt,.xlsx,.md,.markdown,.apkg,.colpkg';
/** Long enough for a browser to have begun saving. */
const SAVING_MS = 60_000;
const RETRIES = 2;
const RETRY_MS = 1000;

/** Sends a file to the server, and gives its id there. `onProgress` gets the share that has arrived. */
export async function upload(ask: Ask, file: File, onProgress: (share: number) => void): Promise<string> {
  const { name, size } = file;
  let id: string | undefined;
  try {
    for (let offset = 0; id === undefined || offset < size; offset += PIECE_BYTES) {
      onProgress(offset / (size || 1));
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

/** Has the browser save a file that the server has made. */
export async function download(ask: Ask, { id, name }: Replies['export']): Promise<void> {
  const pieces: BlobPart[] = [];
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const { data, next }: Replies['download'] = await ask('download', { id, name, offset });
    pieces.push(Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
    offset = next;
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
