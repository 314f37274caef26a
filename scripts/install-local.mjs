// Installs this checkout as the `ankimcp` command. It goes through a tarball, because npm would
// otherwise link to the checkout, and the command would break whenever that moves or is rebuilt.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { npm } from './run.mjs';

const folder = mkdtempSync(join(tmpdir(), 'ankimcp-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

npm(['pack', '--loglevel=warn', '--pack-destination', folder]);
const [tarball] = readdirSync(folder);
npm(['install', '--global', join(folder, tarball), ...process.argv.slice(2)]);
