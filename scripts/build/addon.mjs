import { createWriteStream, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';

const SOURCES = 'python/ankimcp';

/** Packs the Python package, without its headless host, as a file that Anki installs. */
export async function buildAddon(target) {
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const files = readdirSync(SOURCES, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.py') && !file.startsWith('headless/'));
  const zip = new ZipFile();
  for (const file of files.sort()) zip.addFile(join(SOURCES, file), file);
  zip.addFile('LICENSE', 'LICENSE');
  zip.addBuffer(
    Buffer.from(JSON.stringify({ package: name, name, human_version: version })),
    'manifest.json',
  );
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(target));
}
