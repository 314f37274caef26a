// Times the study tools on 20,000 cards. Set ANKI_DESKTOP and ANKICONNECT_ADDON_DIR to include desktop Anki.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { startAnki, type Target } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { buildLargeCollection } from './support/large-collection';
import { type Server, spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

async function measure(server: Server): Promise<Record<string, string>> {
  const median = async (work: () => Promise<unknown>) => milliseconds((await interleavedMedians([work]))[0]!);
  const tool = (name: string, args = {}) => median(() => server.call(name, args));

  await server.call('listDecks');
  const first = milliseconds(await timed(() => server.call('next_card')));
  const text = await server.call('next_card');
  let card_id: number = JSON.parse(text).card.cardId;
  const rateAndNext = async () => {
    const result = await server.call('rate_card', { card_id, rating: 3, next: true });
    card_id = JSON.parse(result).next.card.cardId;
  };
  return {
    'next_card, first call': first,
    'next_card, all decks': await tool('next_card'),
    'next_card, one deck': await tool('next_card', { deck_name: 'Biology' }),
    'present_card with the answer': await tool('present_card', { card_id, show_answer: true }),
    'rate_card with next': await median(rateAndNext),
    get_due_cards: await tool('get_due_cards'),
    weak_cards: await tool('weak_cards'),
    'next_card, tokens (o200k)': String(encode(text).length),
  };
}

async function main(): Promise<void> {
  const collection = buildLargeCollection();
  const targets: Target[] = process.env.ANKI_DESKTOP ? ['engine', 'desktop'] : ['engine'];
  const columns: Record<string, string>[] = [];
  for (const target of targets) {
    const anki = await startAnki({ target, collection });
    const environment = await testEnvironment(anki.env);
    const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
    try {
      columns.push(await measure(server));
    } finally {
      await server.close();
      await anki.stop();
    }
  }
  const rows = Object.keys(columns[0]!).map((name) => [name, ...columns.map((column) => column[name]!)]);
  printTable('Studying on 20,000 cards, medians of 15', ['Call', ...targets], rows);
}

void main();
