import type { Browser } from 'playwright-core';
import type { TestAnki } from './anki';
import { launchBrowser } from './browser';
import { type Chat, type ChatOptions, studyInChat } from './chat';
import type { TestClient } from './client';
import { seedNote } from './seed';

/** One Chromium for the tests of a file. The chats that a test opens are closed after it. */
export function useChats() {
  const open: Chat[] = [];
  let decks = 0;
  const chats = {
    browser: undefined as unknown as Browser,
    async study(server: TestClient, input: object, options?: ChatOptions) {
      const chat = await studyInChat(chats.browser, server, input, options);
      open.push(chat);
      return chat;
    },
    /** Opens the view on a new deck of one note. */
    async studyNote(
      suite: TestClient & { anki: TestAnki },
      note: Parameters<typeof seedNote>[1],
      options?: ChatOptions,
    ) {
      const deck = `Deck ${++decks}`;
      const { card } = await seedNote(suite.anki, { ...note, deck });
      const chat: Chat = await chats.study(suite, { deck_name: deck }, options);
      return Object.assign(chat, { ratings: () => ratingsOf(suite.anki, card) });
    },
  };
  beforeAll(async () => {
    chats.browser = await launchBrowser();
  });
  afterEach(() => Promise.all(open.splice(0).map((chat) => chat.close())));
  afterAll(() => chats.browser?.close());
  return chats;
}

/** The ratings that Anki has logged for a card, oldest first. */
export const ratingsOf = (anki: TestAnki, card: number) =>
  anki.python<number[]>(`result = col.db.list("select ease from revlog where cid = ${card} order by id")`);

export const storeFile = (anki: TestAnki, filename: string, content: Buffer | string) =>
  anki.call('storeMediaFile', { filename, data: Buffer.from(content).toString('base64') });

/** A note type with the fields Front and Back. */
export async function seedModel(
  anki: TestAnki,
  modelName: string,
  front: string,
  css = '',
  back = '{{FrontSide}}<hr id=answer>{{Back}}',
) {
  const cardTemplates = [{ Front: front, Back: back }];
  await anki.call('createModel', { modelName, inOrderFields: ['Front', 'Back'], css, cardTemplates });
  return modelName;
}
