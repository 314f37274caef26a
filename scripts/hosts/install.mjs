// Installs the assistants that the host tests run, each pinned and in a folder of its own. It does only what is missing.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { npm, run, testTools } from '../run.mjs';

export const hostsFolder = join(testTools, 'hosts');

const FROM_NPM = {
  'claude-code': '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.4',
  gemini: '@google/gemini-cli@0.72.0',
  opencode: 'opencode-ai@1.19.5',
  cline: 'cline@3.0.76',
  conformance: '@modelcontextprotocol/conformance@0.1.16',
};
const NODE = 'nodejs=22';
const VS_CODE = 'code-server=4.114.0';

function once(name, wanted, install) {
  const folder = join(hostsFolder, name);
  const stamp = join(folder, 'installed.txt');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return folder;
  console.log(`Installing ${wanted} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(hostsFolder, { recursive: true });
  install(folder);
  writeFileSync(stamp, wanted);
  return folder;
}

const fromCondaForge = (name, wanted) =>
  once(name, wanted, (folder) =>
    run('micromamba', [
      'create',
      '-q',
      '-y',
      '-p',
      folder,
      '-c',
      'conda-forge',
      '--override-channels',
      wanted,
    ]),
  );

/** The hosts need Node 22. */
export function installNode() {
  const isRecent = Number.parseInt(process.versions.node) >= 22;
  return isRecent ? process.execPath : join(fromCondaForge('node', NODE), 'bin', 'node');
}

export function installHosts(node) {
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  for (const [name, wanted] of Object.entries(FROM_NPM)) {
    const flags = ['--no-audit', '--no-fund', '--loglevel=error'];
    once(name, wanted, (folder) => npm(['install', '--prefix', folder, ...flags, wanted], { env }));
  }
}

export function installVsCode() {
  fromCondaForge('vscode', VS_CODE);
}
