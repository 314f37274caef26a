import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { TestAnki } from './anki';
import { connectClient, type TestClient } from './client';
import { testEnvironment } from './environment';
import { tempFolder } from './folders';

export interface ServerEntry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Starts a server from a client's configuration entry, in an empty folder. */
export async function connectTo({ command, args, env }: ServerEntry) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: tempFolder(),
    env: { ...getDefaultEnvironment(), ...(await testEnvironment(env)) },
  });
  const connected = await connectClient(transport);
  return { ...connected, stop: () => connected.client.close() };
}

/** Writes a card, studies it, and looks for the review in the collection. */
export async function writeAndStudy(server: TestClient, anki: TestAnki) {
  const deckName = randomUUID();
  await server.call('createDeck', { deckName });
  const fields = { Front: `What is **${deckName}**?`, Back: 'A deck' };
  await server.call('addNote', { deckName, modelName: 'Basic', fields, format: 'markdown' });
  const { card } = await server.call('next_card', { deck_name: deckName });
  await server.call('rate_card', { card_id: card.cardId, rating: 3 });

  const rated = await anki.call('findCards', { query: `deck:${deckName} rated:1:3 -Front:*\\*\\**` });
  assert.deepEqual([...rated], [card.cardId]);
}
