import { startAnki, type TestAnki } from '../support/anki';
import { overStdio } from '../support/process';
import { cardOf, seedNote } from '../support/seed';
import { useChats } from '../support/view';

const chats = useChats();

describe.each([
  ['store', 'store'],
  ['anki', 'connect'],
] as const)('with --toolsets %s', (toolset, target) => {
  let anki: TestAnki;
  let server: Awaited<ReturnType<typeof overStdio>>;
  beforeAll(async () => {
    anki = await startAnki({ target });
    server = await overStdio({ entry: 'cli', args: ['--stdio', '--toolsets', toolset], env: anki.env });
  });
  afterAll(() => server.stop().then(anki.stop));

  it('lists and suspends a card in a chat, keeps its search over a reload, and undoes that', async () => {
    const { card } = await seedNote(anki, { fields: { Front: 'wanted', Back: 'back' } });
    await seedNote(anki);
    const chat = await chats.study(server, { page: 'cards' });
    const { view, click } = chat;
    await view.getByRole('searchbox').fill('wanted');
    await view.getByText(/^1 card$/).waitFor();
    await view.getByRole('checkbox', { name: 'Choose all' }).click();
    await click(/^Suspend$/);
    expect((await cardOf(anki, card)).queue).toBe(-1);

    await chat.reload();
    await view.getByText(/^1 card$/).waitFor();
    await view.getByRole('link', { name: 'Changes' }).click();
    await click(/^Suspended/);
    expect(await view.locator('.thing').innerText()).toMatch(/wanted[^]*Active[^]*Suspended/);
    await click(/^Undo$/);
    expect((await cardOf(anki, card)).queue).toBe(0);
  });
});
