// Bundling copies other people's code, and their licences ask that their notices go with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third.party)/i;

/** The notices of every package that one of these source files is in. */
export function licenceNotices(files) {
  const folders = new Set(files.map((file) => PACKAGE_FOLDER.exec(file)?.[0]).filter(Boolean));
  const notices = new Set([...folders].map(noticeOf).sort());
  return ['ankimcp includes the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);

  const credits = [license, author?.name ?? author].filter(Boolean).join(', ');
  return [`${name} ${version}${credits && ` (${credits})`}`, ...texts].join('\n\n');
}
