import { type ChildProcess, spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Frame, Page } from 'playwright-core';
import { eventually, freePort } from '../support/anki';
import { launchBrowser } from '../support/browser';
import { bluePng } from '../support/pictures';
import { installed, newPerson, type Person } from './support/person';

const FLAGS = [
  '--auth',
  'none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
  '--enable-proposed-api',
  'test.standin',
];

let person: Person;
let editor: ChildProcess;
let browser: Browser;
let page: Page;

beforeAll(async () => {
  person = newPerson();
  await person.ankimcp('setup', 'vscode', '--yes', '--collection');
  await person.directly(async ({ call }) => {
    await call('storeMediaFile', { filename: 'flag.png', data: bluePng(64, 48).toString('base64') });
    const fields = { Front: 'Whose flag is this? <img src="flag.png">', Back: 'Blueland' };
    await call('addNote', { deckName: 'Default', modelName: 'Basic', fields });
  });
  person.write('.config/Code/User/settings.json', {
    'chat.disableAIFeatures': false,
    'chat.mcp.apps.enabled': true,
    'workbench.startupEditor': 'none',
  });
  const extensions = join(person.home, 'extensions');
  cpSync(join(__dirname, 'support', 'stand-in-extension'), join(extensions, 'test.standin-1.0.0'), {
    recursive: true,
  });

  const address = `127.0.0.1:${await freePort()}`;
  const folders = ['--user-data-dir', join(person.home, '.config', 'Code'), '--extensions-dir', extensions];
  editor = spawn(
    installed('vscode', 'bin', 'code-server'),
    [...FLAGS, ...folders, '--bind-addr', address, person.work],
    {
      env: { ...person.env, STANDIN_LOG: join(person.home, 'seen.jsonl') },
      stdio: 'ignore',
    },
  );
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  await eventually(() => page.goto(`http://${address}`), 60_000);
  await page.locator('.interactive-input-part .monaco-editor').waitFor();

  // While it starts, VS Code may close the menu by taking the focus.
  await eventually(async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await page.keyboard.insertText('MCP: List Servers');
    for (const choice of ['MCP: List Servers', 'ankimcp', /(Res|S)tart Server/])
      await page.locator('.quick-input-list').getByText(choice).first().click({ timeout: 10_000 });
    await eventually(() => expect(existsSync(join(person.home, 'seen.jsonl'))).toBe(true), 20_000);
  }, 120_000);
}, 300_000);
afterAll(async () => {
  await browser?.close();
  editor?.kill();
});

const results = () => readFileSync(join(person.home, 'seen.jsonl'), 'utf8').split('\n').filter(Boolean);

/** Has the stand-in call a tool, and gives the parts of the result that reached it. Nothing is approved. */
async function call(tool: string, args: object = {}): Promise<string[]> {
  const before = results().length;
  await page.locator('.interactive-input-part .monaco-editor').click();
  await page.keyboard.insertText(`${tool} ${JSON.stringify(args)}`);
  await page.keyboard.press('Enter');
  await page.getByText(`Called ${tool}.`).first().waitFor();
  return JSON.parse(results()[before]!);
}

const viewWith = (button: string): Promise<Frame> =>
  eventually(async () => {
    for (const frame of page.frames())
      if (await frame.getByRole('button', { name: button }).count()) return frame;
    throw new Error(`No view has the button ${button}.`);
  }, 60_000);

it("passes on a card's question and picture", async () => {
  expect(await call('next_card')).toEqual(
    expect.arrayContaining([expect.stringContaining('Whose flag is this?'), 'image/png']),
  );
});

it('shows the study view whole in its side bar, and takes a rating there', async () => {
  await call('study');
  const view = await viewWith('Show answer');
  await view.getByRole('button', { name: 'Show answer' }).click();
  await view.getByRole('button', { name: 'Easy' }).waitFor();
  const { width, edge } = await view
    .getByRole('button', { name: 'Finish' })
    .evaluate((button) => ({ width: innerWidth, edge: button.getBoundingClientRect().right }));
  expect(width).toBeLessThan(300);
  expect(edge).toBeLessThanOrEqual(width);

  await view.getByRole('button', { name: 'Easy' }).click();
  await view.getByText('1 review').first().waitFor();
});

it('opens the drafts of propose_notes with no question to stall the turn', async () => {
  const notes = [{ fields: { Front: 'Where is Lisboa?', Back: 'Europe' } }];
  expect((await call('propose_notes', { deckName: 'Default', modelName: 'Basic', notes })).join()).toContain(
    'would create 1 note',
  );
  await viewWith('Add 1 note');
});
