import { writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';

// The next quality takes fifteen times as long.
const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 23 };

/** For `readPacked` in src/config/package.ts. Brotli keeps the extension smaller than its zip can. */
export function writePacked(file, content) {
  writeFileSync(`${file}.br`, brotliCompressSync(content, { params }));
}
