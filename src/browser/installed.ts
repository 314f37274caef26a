import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const LINUX_NAMES = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
];
const MAC_NAMES = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const WINDOWS_PATHS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
];

/** Chrome, Edge or Chromium, in the places where their installers put them. */
export function installedBrowser(): string | undefined {
  return candidates().find((path) => existsSync(path));
}

function candidates(): string[] {
  const {
    PATH = '',
    SYSTEMDRIVE = 'C:',
    PROGRAMFILES = `${SYSTEMDRIVE}\\Program Files`,
    LOCALAPPDATA,
  } = process.env;
  // Hosts do not pass this one on, and Edge lies there.
  const programs32 = process.env['PROGRAMFILES(X86)'] ?? `${PROGRAMFILES} (x86)`;
  const within = (folders: (string | undefined)[], paths: string[]): string[] =>
    paths.flatMap((path) => folders.flatMap((folder) => (folder ? join(folder, path) : [])));

  if (process.platform === 'win32') return within([PROGRAMFILES, programs32, LOCALAPPDATA], WINDOWS_PATHS);
  if (process.platform !== 'darwin') return within([...PATH.split(delimiter), '/usr/bin'], LINUX_NAMES);
  const programs = MAC_NAMES.map((name) => `${name}.app/Contents/MacOS/${name}`);
  return within(['/Applications', join(homedir(), 'Applications')], programs);
}
