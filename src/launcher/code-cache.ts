// Loads the bundles, and keeps V8's compiled code for the next start. The cache lies beside them, so that
// whoever can change it could change the code anyway. Where that folder is read-only, nothing is kept.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// By then the client has listed the tools, so the cache holds the functions that a start runs.
const SAVE_AFTER_MS = 2000;
const CHECKSUM_BYTES = 4;
const CACHE_FOLDER = join(__dirname, 'cache', `${process.version}-${process.arch}`);

interface Module {
  exports: unknown;
}
type ModuleBody = (module: Module, require: (id: string) => unknown, file: string, folder: string) => void;

const nodeRequire = createRequire(__filename);
const modules = new Map<string, Module>();

export function runBundle(path: string): void {
  // Node applies source maps only to the files that it loads itself.
  if (process.sourceMapsEnabled) nodeRequire(path);
  else load(join(__dirname, path));
}

function load(file: string): unknown {
  const loaded = modules.get(file);
  if (loaded) return loaded.exports;

  const body = compile(file);
  const folder = dirname(file);
  const module = { exports: {} };
  body(module, (id) => (id.startsWith('./') ? load(join(folder, id)) : nodeRequire(id)), file, folder);
  modules.set(file, module);
  return module.exports;
}

function compile(file: string): ModuleBody {
  const source = readFileSync(file);
  const sourceChecksum = crc32(source);
  const cacheFile = join(CACHE_FOLDER, `${basename(file)}.bin`);
  const cachedData = readCache(cacheFile, sourceChecksum);

  const wrapped = `(function (module, require, __filename, __dirname) {\n${source.toString()}\n})`;
  // V8 takes a cache only under the flags that it was saved with, and `keepHeapSmall` changes two.
  globalThis.setHeapFlags?.('usual');
  const script = new Script(wrapped, { filename: file, lineOffset: -1, cachedData });
  globalThis.setHeapFlags?.('small');
  if (!cachedData || script.cachedDataRejected) {
    setTimeout(() => writeCache(cacheFile, sourceChecksum, script), SAVE_AFTER_MS).unref();
  }
  return script.runInThisContext() as ModuleBody;
}

/** V8 would crash on damaged data and run stale data, so a checksum covers both it and its source. */
function readCache(file: string, sourceChecksum: number): Buffer | undefined {
  try {
    const stored = readFileSync(file);
    const data = stored.subarray(CHECKSUM_BYTES);
    return stored.readUInt32LE() === crc32(data, sourceChecksum) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Another server may meet the file half written. The checksum tells it so. */
function writeCache(file: string, sourceChecksum: number, script: Script): void {
  try {
    mkdirSync(CACHE_FOLDER, { recursive: true });
    globalThis.setHeapFlags?.('usual');
    const data = script.createCachedData();
    globalThis.setHeapFlags?.('small');
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(data, sourceChecksum));
    writeFileSync(file, Buffer.concat([checksum, data]));
  } catch {
    // The next start is only slower.
  }
}
