import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addonFile } from '../../src/collection/anki';
import { childEnvironment } from '../../src/collection/anki/links/engine/python';
import { asTyped } from '../../src/config/paths';
import { loadSettings } from '../../src/config/settings';
import { safeName } from '../../src/config/transit';
import type { Computer } from '../../src/config/user-folders';
import { renderMarkdown } from '../../src/content/markdown';
import { tempFolder } from '../support/folders';
import { writeWithFolders } from '../support/user';

// What Windows and macOS need, as far as it can be shown on any system.

const env = { PATH: '/usr/bin', TZ: 'Europe/Lisbon' };
const [windows, mac, linux] = (['win32', 'darwin', 'linux'] as const).map((platform): Computer => ({
  platform,
  home: '/Users/ana',
  env,
}));

it.each([
  [String.raw`"C:\Users\José Ñu\a.pdf"`, String.raw`C:\Users\José Ñu\a.pdf`],
  [` '/Users/ana/a b.pdf' `, '/Users/ana/a b.pdf'],
  [String.raw`"\\?\C:\a.pdf"`, String.raw`C:\a.pdf`],
  [String.raw`\\?\UNC\server\a.pdf`, String.raw`\\server\a.pdf`],
  [String.raw`\\.\pipe\a`, String.raw`\\.\pipe\a`],
  [`/notes/"Hamlet"`, `/notes/"Hamlet"`],
])('reads the path %s as %s', (typed, path) => {
  expect(asTyped(typed)).toBe(path);
});

it.each([
  String.raw`<C:\users\José Ñu\.ankimcp\b.png>`,
  String.raw`C:\users\José Ñu\_mine\b.png`,
  String.raw`<C:\Program Files (x86)\(old)\b.png>`,
  String.raw`\\?\C:\.a\b.png`,
  String.raw`..\_pictures\b.png`,
])('keeps the backslashes of the Markdown picture %s', (source) => {
  expect(renderMarkdown({ markdown: `See ![a](${source}) \\*` }).pictures).toEqual([
    source.replace(/^<|>$/g, ''),
  ]);
});

it.each([
  ['nul.pdf', '_nul.pdf'],
  ['a:b?.pdf ', 'a_b_.pdf_'],
  [`${'é'.repeat(200)}.pdf`, `${'é'.repeat(118)}.pdf`],
])('names the file %s as every disk allows', (name, safe) => {
  expect(safeName(name)).toBe(safe);
});

it("finds Homebrew's Python and uv on a Mac, and keeps TZ from the engine on Windows", () => {
  expect(childEnvironment(mac).PATH).toBe('/usr/bin:/opt/homebrew/bin:/usr/local/bin:/Users/ana/.local/bin');
  expect([childEnvironment(windows), childEnvironment(linux)]).toEqual([{ PATH: '/usr/bin' }, env]);
});

it("names a copy of the add-on where Windows hides the extension's own folder from Anki", () => {
  const settings = loadSettings({ ANKIMCP_HOME: join(tempFolder(), 'home') });
  const packed = writeWithFolders(join(tempFolder(), 'AppData', 'Claude', 'ankimcp.ankiaddon'), 'the add-on');
  expect(addonFile(settings, mac, packed)).toBe(packed);
  expect(addonFile(settings, windows, packed)).toBe(join(settings.home, 'ankimcp.ankiaddon'));
  expect(readFileSync(join(settings.home, 'ankimcp.ankiaddon'), 'utf8')).toBe('the add-on');
});
