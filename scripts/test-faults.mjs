// Runs the whole fault matrix, or what FAULTS names: on the engine, or with --addon or --desktop on desktop Anki.
import { createRequire } from 'node:module';
import { node } from './run.mjs';

const flags = process.argv.slice(2);
const env = { ...process.env, FAULTS: process.env.FAULTS || 'all' };
const onDesktop = flags.includes('--addon') || flags.includes('--desktop');
const runner = onDesktop
  ? 'scripts/test-desktop.mjs'
  : createRequire(import.meta.url).resolve('jest/bin/jest');
node([runner, ...flags.filter((flag) => flag !== '--desktop'), '--selectProjects', 'faults'], { env });
