import { collectionState } from '../support/history';
import { useAnki } from '../support/server';
import { makeDue, seedBasic } from '../support/study';
import { ratingsOf, useChats } from '../support/view';

const suite = useAnki();
const chats = useChats();

test('practice repeats a miss, survives a reload and an undo, and records nothing', async () => {
  const cards = [
    await seedBasic(suite.anki, 'uno', 'one', 'Drill'),
    await seedBasic(suite.anki, 'dos', 'two', 'Drill'),
  ];
  await makeDue(suite.anki, cards, 30);
  const before = await collectionState(suite.anki);
  const chat = await chats.study(suite, { deck_name: 'Drill', practice: true });
  const answer = async (grade: string) => {
    await chat.click('Show answer');
    await chat.click(grade);
  };
  const counts = () => chat.view.locator('.counts').textContent();

  await answer('Again');
  await chat.reload();
  expect(await counts()).toBe('1 left 1 again ');
  await answer('Got it');
  await chat.click('Undo');
  expect(await counts()).toBe('1 left 1 again ');
  await answer('Got it');
  await chat.shows((chat.result.structuredContent as any).card.front);
  await answer('Got it');

  await chat.view.getByText('Practice done').waitFor();
  expect(chat.contexts.at(-1)).toContain('no rating is recorded');
  expect(await collectionState(suite.anki)).toEqual(before);
});

test('a search starts a sitting, whose forgotten cards can then be practised', async () => {
  await seedBasic(suite.anki, 'green frog', 'rana', 'Zoo');
  const card = await seedBasic(suite.anki, 'red fox', 'zorro', 'Zoo');
  const chat = await chats.study(suite, { deck_name: 'Zoo' });
  await chat.click('Back to decks');
  await chat.view.getByRole('searchbox').fill('fox');
  await chat.press('Enter');
  await chat.shows('red fox');
  for (const name of ['Show answer', 'Again', 'Finish', 'Practise the forgotten', 'Show answer', 'Got it'])
    await chat.click(name);
  await chat.view.getByText('Practice done').waitFor();
  expect(await ratingsOf(suite.anki, card)).toEqual([1]);
});

test('what was typed is kept, and typing it again says so', async () => {
  const note = {
    model: 'Basic (type in the answer)',
    fields: { Front: 'Capital of Australia', Back: 'Canberra' },
  };
  const chat = await chats.studyNote(suite, note);
  const type = async () => {
    await chat.card.getByRole('textbox').fill('Sydney');
    await chat.click('Show answer');
  };
  await type();
  await chat.click('Again');
  await type();
  await chat.view.getByText('You have given this answer once before.').waitFor();
  const { cards } = await suite.call('weak_cards', { query: 'Canberra' });
  expect(cards[0].wrong_answers).toMatchObject([{ said: 'Sydney', times: 1 }]);
});
