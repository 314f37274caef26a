// Validates and packs the Claude Desktop extension: into the project's root, or to the path given.
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packExtension } from '@anthropic-ai/mcpb';
import { tightenPacked } from './build/packed.mjs';
import { root } from './run.mjs';

const MAX_BYTES = 8_000_000;

const { name, version } = JSON.parse(readFileSync(join(root, 'manifest.json'), 'utf8'));
const outputPath = resolve(process.argv[2] ?? join(root, `${name}-${version}.mcpb`));

await tightenPacked(join(root, 'dist'));
if (!(await packExtension({ extensionPath: root, outputPath, silent: true }))) {
  console.error('The extension could not be packed. For the reason, run: npx mcpb pack');
  process.exit(1);
}

const { size } = statSync(outputPath);
console.log(`${outputPath} (${(size / 1e6).toFixed(2)} MB)`);
if (size >= MAX_BYTES) {
  console.error(`It must stay under ${MAX_BYTES / 1e6} MB.`);
  process.exit(1);
}
