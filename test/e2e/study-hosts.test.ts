import { createHash, randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';
import { seedNote } from '../support/seed';
import { useAnki } from '../support/server';
import { useChats } from '../support/view';

// What users report of real hosts, where those depart from the specification.

const suite = useAnki();
const chats = useChats();
let notes = 0;
const note = () => ({ fields: { Front: `the card asked for ${++notes}`, Back: 'b' } });
beforeAll(() => seedNote(suite.anki, { deck: 'Another', fields: { Front: 'other', Back: 'b' } }));

test.each([
  ['whole', (result) => result],
  ['as a note of the host', () => ({ content: [{ type: 'text', text: 'Result too large.' }] })],
  ['not at all', () => undefined],
])('the view opens on the deck asked for when the result reaches it %s', async (_, handsOn) => {
  const chat = await chats.studyNote(suite, note(), { handsOn });
  await expect(chat.shows('the card asked for')).resolves.toBeUndefined();
});

test('a message goes to a host that takes it without saying so, and is not offered again after a refusal', async () => {
  const quiet = await chats.studyNote(suite, note(), { messages: 'undeclared' });
  await quiet.shows('the card asked for');
  await quiet.click('Explain this');
  expect(quiet.messages).toEqual([expect.stringContaining('the card asked for')]);

  const refusing = await chats.studyNote(suite, note(), { messages: 'refused' });
  await refusing.shows('the card asked for');
  await refusing.click('Explain this');
  await refusing.view.getByText('The chat did not take the message').waitFor();
  expect(await refusing.button('Explain this').count()).toBe(0);
});

test("the page's address changes with the page, and earlier addresses still give it", async () => {
  const read = async (uri: string) => (await suite.client.readResource({ uri })).contents[0] as any;
  const { resourceUri } = (suite.tools.find(({ name }) => name === 'study')!._meta as any).ui;
  const { text } = await read(resourceUri);
  expect(resourceUri).toBe(
    `ui://ankimcp/study/${createHash('sha256').update(text).digest('hex').slice(0, 8)}`,
  );
  for (const uri of ['ui://ankimcp/study', 'ui://ankimcp/study/0123abcd']) {
    expect(await read(uri)).toMatchObject({ uri, text, mimeType: 'text/html;profile=mcp-app' });
  }
});

test('a large picture keeps neither the view from its result nor a file from the host', async () => {
  const noise = Object.assign(new PNG({ width: 326, height: 326 }), { data: randomBytes(326 * 326 * 4) });
  const data = PNG.sync.write(noise).toString('base64');
  await suite.anki.call('storeMediaFile', { filename: 'noise.png', data });
  const fields = { Front: '<img src="noise.png">', Back: 'b' };
  const { card } = await seedNote(suite.anki, { deck: 'Noise', fields });

  const opening = await suite.raw('study', { deck_name: 'Noise' });
  expect(JSON.stringify(opening).length).toBeLessThan(150_000);
  expect(opening.structuredContent.message).toContain('present_card for the picture');
  expect((await suite.raw('present_card', { card_id: card })).content[1].type).toBe('image');

  const file = await suite.raw('retrieveMediaFile', { filename: 'noise.png' });
  expect(file.structuredContent.data).toBe(data);
  expect(JSON.stringify(file).length).toBeLessThan(1_000_000);
});
