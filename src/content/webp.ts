import { readFile } from 'node:fs/promises';
import decode, { init } from '@jsquash/webp/decode.js';
import { packagePath } from '../config/package';
import type { Bitmap } from './bitmap';

export async function decodeWebp(bytes: Buffer): Promise<Bitmap> {
  // Started anew for each picture, because WebAssembly never gives back the memory that a large one took.
  await init({ wasmBinary: await readFile(packagePath('dist', 'webp.wasm')) });
  return decode(new Uint8Array(bytes).buffer) as Promise<Bitmap>;
}
