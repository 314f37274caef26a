// Makes docs/sample-deck.apkg with Anki's engine, and docs/study.png from it. Needs what the tests need.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { startAnki, type TestAnki } from '../../test/support/anki';
import { launchBrowser } from '../../test/support/browser';
import { studyInChat } from '../../test/support/chat';
import { root } from '../../test/support/folders';
import { overStdio } from '../../test/support/process';
import { seedNote } from '../../test/support/seed';
import { tones } from '../../test/support/sounds';
import { NOTES } from './notes';

const DECK = 'Sample';

async function drawn(browser: Browser, name: string, scale = 1): Promise<Buffer> {
  const page = await browser.newPage({ deviceScaleFactor: scale });
  await page.setContent(readFileSync(join(__dirname, `${name}.svg`), 'utf8'));
  return page.locator('svg').screenshot();
}

async function writeDeck(anki: TestAnki, browser: Browser): Promise<void> {
  const media = {
    'sample-cell.png': await drawn(browser, 'cell', 2),
    'sample-triangle.png': await drawn(browser, 'triangle'),
    'sample-interval.wav': tones([440, 660]),
  };
  for (const [filename, bytes] of Object.entries(media)) {
    await anki.call('storeMediaFile', { filename, data: bytes.toString('base64') });
  }
  for (const note of NOTES) await seedNote(anki, { ...note, deck: `${DECK}::${note.deck}` });
  await anki.call('exportPackage', { deck: DECK, path: join(root, 'docs', 'sample-deck.apkg') });
}

async function writeScreenshot(anki: TestAnki, browser: Browser): Promise<void> {
  const server = await overStdio({ env: anki.env });
  const chat = await studyInChat(browser, server, { deck_name: DECK });
  await chat.click('Show answer');
  await chat.card.locator('.masks [fill=none]').waitFor();
  // Zoomed, because a frame of another process ignores an emulated pixel ratio and comes out blurred.
  await chat.page.setViewportSize({ width: 1440, height: 1040 });
  await chat.page.addStyleTag({ content: 'iframe { zoom: 2; pointer-events: none }' });
  await chat.page.mouse.move(0, 0);
  await chat.page.waitForTimeout(1000);
  await chat.page.screenshot({ path: join(root, 'docs', 'study.png') });
  await chat.close();
  await server.stop();
}

async function main(): Promise<void> {
  const [anki, browser] = await Promise.all([startAnki(), launchBrowser()]);
  try {
    await writeDeck(anki, browser);
    await writeScreenshot(anki, browser);
  } finally {
    await Promise.all([anki.stop(), browser.close()]);
  }
}

void main();
