// Brings a fresh or changed checkout to where it can run: dependencies, the build and, with --python,
// the environment that the tests need. It does only what is missing.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { node, npm, root, run, venvProgram } from './run.mjs';

// `npm start -- --stdio` needs stdin and stdout for the protocol.
const toStderr = { stdio: ['ignore', 2, 2] };

const read = (...path) =>
  existsSync(join(root, ...path)) ? readFileSync(join(root, ...path), 'utf8') : undefined;

/** npm would report success, and leave a link to a temporary clone that it then deletes. */
function refuseDoomedGitInstall() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global, npm_config_install_links } = process.env;
  if (!isGitInstall || npm_config_global !== 'true' || npm_config_install_links === 'true') return;
  console.error('To install ankimcp from a git URL, add --install-links to the npm command.');
  process.exit(1);
}

function installPackages() {
  const { devDependencies } = JSON.parse(read('package.json'));
  const isInstalled = ([name, version]) =>
    JSON.parse(read('node_modules', name, 'package.json') ?? '{}').version === version;
  if (Object.entries(devDependencies).every(isInstalled)) return;
  console.error('Installing dependencies. On Node 20 this may compile SQLite, which takes a few minutes.');
  // A global install from a git URL hands its --global down to this script.
  npm(['ci', '--global=false', '--include=dev', '--no-audit', '--no-fund'], toStderr);
}

function lastChange(path) {
  if (!existsSync(join(root, path)) || path.endsWith('__pycache__')) return 0;
  const stats = statSync(join(root, path));
  const inside = stats.isDirectory()
    ? readdirSync(join(root, path)).map((name) => lastChange(join(path, name)))
    : [];
  return Math.max(stats.mtimeMs, ...inside);
}

function build() {
  const sources = ['src', 'view', 'python', 'skills', 'scripts', 'package.json'];
  if (Math.max(...sources.map(lastChange)) > lastChange('dist/cli.js')) node(['scripts/build.mjs'], toStderr);
}

function findPython() {
  const isRecent = (command) =>
    spawnSync(command, ['-c', 'import sys; sys.exit(sys.version_info < (3, 10))']).status === 0;
  const python = ['python3', 'python', 'py'].find(isRecent);
  if (python) return python;
  console.error("The tests run Anki's engine, which needs Python 3.10 or later. Install it from python.org.");
  process.exit(1);
}

function installPython() {
  const wanted = read('python', 'requirements.txt') + read('python', 'requirements-dev.txt');
  if (read('.venv', 'installed.txt') === wanted) return;
  console.error("Installing Anki's engine for the tests into .venv.");
  const python = venvProgram('.venv', 'python');
  if (!existsSync(python)) run(findPython(), ['-m', 'venv', '.venv']);
  run(python, ['-m', 'pip', 'install', '--quiet', '-r', 'python/requirements-dev.txt']);
  writeFileSync(join(root, '.venv', 'installed.txt'), wanted);
}

refuseDoomedGitInstall();
installPackages();
build();
if (process.argv.includes('--python')) installPython();
