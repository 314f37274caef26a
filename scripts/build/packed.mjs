import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// The tighter one saves a tenth, and takes fifteen times as long.
const QUALITY = { quick: 9, tight: 10 };

const at = (quality) => ({
  params: { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 23 },
});

/** For `readPacked` in src/config/package.ts. Brotli keeps the extension smaller than its zip can. */
export function writePacked(file, content) {
  writeFileSync(`${file}.br`, brotliCompressSync(content, at(QUALITY.quick)));
}

/** Packs those files again, as tightly as the extension needs and an everyday build cannot wait for. */
export async function tightenPacked(folder) {
  const aside = join(folder, 'cache');
  mkdirSync(aside, { recursive: true });
  const tighten = async (name) => {
    const content = brotliDecompressSync(readFileSync(join(folder, name)));
    writeFileSync(join(aside, name), await promisify(brotliCompress)(content, at(QUALITY.tight)));
    // A running server may read it meanwhile.
    renameSync(join(aside, name), join(folder, name));
  };
  await Promise.all(
    readdirSync(folder)
      .filter((name) => name.endsWith('.br'))
      .map(tighten),
  );
}
