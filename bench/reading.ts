// Times cards with and without scripts, on Anki's engine and an installed browser.
import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { readPage } from '../src/toolkit/pages';
import { startAnki } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { seedNote } from '../test/support/seed';
import { seedModel } from '../test/support/view';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { median, timed } from './support/timing';

const ROUNDS = 15;
/** The least that a person takes over a card. */
const THINKING_MS = 1000;

// Shaped like the note types of medical decks: a long sheet, a logo, a countdown and folded references.
const CSS = Array.from({ length: 150 }, (_, n) => `.card .part${n} b { color: #${100 + n}; margin: 0 }`).join(
  '\n',
);
const FRONT = '<div>{{Front}}</div><img src="_logo.png" style="opacity:0"><p class="timer"></p>';
const SCRIPT = `<script>${'/* A line of settings. */\n'.repeat(600)}
  let left = 9; setInterval(() => $('.timer').text('0:0' + left--), 1000); $('#qa b').text('___')</script>`;

async function main(): Promise<void> {
  const anki = await startAnki({ target: 'engine' });
  const seedDeck = async (deck: string, front: string) => {
    const model = await seedModel(anki, deck, front, CSS);
    const cards: number[] = [];
    for (let n = 0; n <= ROUNDS; n++) {
      const fields = {
        Front: `Which <b>enzyme</b> is deficient in storage disease ${n}?`,
        Back: 'An enzyme',
      };
      cards.push((await seedNote(anki, { deck, model, fields })).card);
    }
    return cards;
  };
  const plain = await seedDeck('Plain', FRONT);
  const scripted = await seedDeck('Scripted', FRONT + SCRIPT);
  await seedDeck('Ahead', FRONT + SCRIPT);

  const environment = await testEnvironment({
    ...anki.env,
    ANKIMCP_BROWSER: process.env.ANKIMCP_BROWSER ?? '',
  });
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
  const paced = async (work: (round: number) => Promise<unknown>) => {
    const times: number[] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      await sleep(THINKING_MS);
      times.push(await timed(() => work(round)));
    }
    return milliseconds(median(times));
  };
  const present = (card_id: number | undefined) => server.call('present_card', { card_id });
  const sitting = async (deck_name: string) => {
    let card_id: number = JSON.parse(await server.call('next_card', { deck_name })).card.cardId;
    return paced(async () => {
      const result = await server.call('rate_card', { card_id, rating: 4, next: true });
      card_id = JSON.parse(result).next.card.cardId;
    });
  };

  try {
    await present(plain[0]);
    const first = milliseconds(await timed(() => present(scripted[0])));
    const text = await server.call('next_card', { deck_name: 'Ahead' });
    if (!text.includes('___')) throw new Error(`The browser did not read the card: ${text}`);
    printTable(
      `Reading cards, medians of ${ROUNDS}`,
      ['What', 'Cost'],
      [
        ['The first scripted card, which starts the browser', first],
        ['present_card, no scripts', await paced((round) => present(plain[round]))],
        ['present_card, scripts', await paced((round) => present(scripted[round]))],
        ['rate_card with next, no scripts', await sitting('Plain')],
        ['rate_card with next, scripts, read ahead', await sitting('Ahead')],
        ['next_card, scripts, tokens (o200k)', String(encode(text).length)],
        ["The view's page", `${(Buffer.byteLength(await readPage('study')) / 1e6).toFixed(2)} MB`],
      ],
    );
  } finally {
    await server.close();
    await anki.stop();
  }
}

void main();
