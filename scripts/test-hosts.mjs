// Runs the server inside real assistants, with a script in the model's place. With --vscode, inside VS Code.
// They see none of this computer's settings and no network, which needs Linux and the right to make namespaces.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { hostsFolder, installHosts, installNode, installVsCode } from './hosts/install.mjs';
import { root, run, venvProgram } from './run.mjs';

const NAMESPACES = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
if (process.getuid?.() !== 0) NAMESPACES.push('--map-root-user');

if (spawnSync('unshare', [...NAMESPACES, 'true']).status !== 0) {
  console.error('The hosts run only in namespaces of their own, and "unshare" cannot make those here.');
  process.exit(1);
}

const inVsCode = process.argv.includes('--vscode');
const node = installNode();
if (inVsCode) installVsCode();
else installHosts(node);

const prefixOf = (program) => dirname(dirname(realpathSync(program)));
// Those of the system are in sight anyway.
const programs = [process.execPath, node, venvProgram('.venv', 'python')].map(prefixOf);
const kept = [root, hostsFolder, ...programs.filter((folder) => !/^\/(usr|$)/.test(folder))];
const variables = {
  PATH: `${dirname(node)}:/usr/local/bin:/usr/bin:/bin`,
  HOME: '/tmp',
  LANG: 'C.UTF-8',
  TEST_HOSTS: hostsFolder,
};
const flags = process.argv.slice(2).filter((flag) => flag !== '--vscode');
run('unshare', [
  ...[...NAMESPACES, join(root, 'scripts', 'hosts', 'isolate.sh'), ...kept, '--'],
  ...['env', '-i', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)],
  ...[process.execPath, createRequire(import.meta.url).resolve('jest/bin/jest'), '--maxWorkers=2', ...flags],
  `--${inVsCode ? 'testPathPatterns' : 'testPathIgnorePatterns'}=vscode`,
]);
