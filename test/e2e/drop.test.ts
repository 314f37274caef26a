import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/anki';
import type { Chat } from '../support/chat';
import { pdfOf, streamOf, textAt } from '../support/documents';
import { tempFolder } from '../support/folders';
import { overStdio } from '../support/process';
import { overTunnel } from '../support/remote/processes';
import { writeWithFolders } from '../support/user';
import { useChats } from '../support/view';

const chats = useChats();
const digest = (path: string) => createHash('sha256').update(readFileSync(path)).digest('hex');
const lecture = (text: string, objects: string[] = []) =>
  pdfOf([textAt(10, 200, `${text}, which is what this lecture is about.`)], { objects });
const choose = (chat: Chat, name: string, content: Buffer | string) =>
  chat.view.locator('input[type=file]').setInputFiles(writeWithFolders(join(tempFolder(), name), content));
const pathIn = (message: string): string => JSON.parse(/".*"/.exec(message)![0]);

it('takes a lecture of 100 MB through the tunnel, with progress, and tells the assistant, which can read it', async () => {
  const home = tempFolder();
  const server = await overTunnel({ ANKIMCP_HOME: home });
  try {
    const recording = streamOf(randomBytes(50_000_000).toString('hex'));
    const file = writeWithFolders(join(tempFolder(), 'Lección 3.pdf'), lecture('The aorta', [recording]));
    const chat = await chats.study(server, { page: 'drop' });
    let pieces = 0;
    chat.relay = (request, send) =>
      request.action === 'upload' && ++pieces === 20 ? Promise.reject(new Error('Lost')) : send();
    await chat.view.locator('input[type=file]').setInputFiles(file);
    await chat.view.getByText(/Sending Lección 3.pdf… [1-9]\d%/).waitFor();
    await chat.view.getByText('The assistant has been told').waitFor({ timeout: 240_000 });

    const path = pathIn(chat.messages[0]!);
    expect([path, digest(path)]).toEqual([join(home, 'inbox', 'Lección 3.pdf'), digest(file)]);
    expect(readdirSync(join(home, 'transit'))).toEqual([]);
    expect((await server.call('read_document', { path })).pages[0].text).toContain('The aorta');
  } finally {
    await server.stop();
  }
}, 300_000);

describe('with Anki closed', () => {
  let home: string;
  let server: Awaited<ReturnType<typeof overStdio>>;
  beforeEach(async () => {
    home = tempFolder();
    server = await overStdio({ env: { ANKIMCP_HOME: home, TOOLSETS: 'anki' } });
  });
  afterEach(() => server.stop());

  it('keeps two files of one name, and gives the path as context where the chat takes no message', async () => {
    const chat = await chats.study(server, { page: 'drop' }, { messages: 'refused', width: 267 });
    for (const [index, text] of ['First', 'Second'].entries()) {
      await choose(chat, 'notes.pdf', lecture(text));
      await chat.view.getByText('has arrived').nth(index).waitFor();
    }
    expect(chat.contexts.map(pathIn)).toEqual(
      ['notes.pdf', 'notes (2).pdf'].map((name) => join(home, 'inbox', name)),
    );
    expect(readFileSync(join(home, 'inbox', 'notes.pdf'), 'latin1')).toContain('First');
  });

  it('says why a file cannot be used, or did not arrive, and leaves nothing behind', async () => {
    const chat = await chats.study(server, { page: 'drop' });
    const alert = (text: RegExp) => chat.view.getByRole('alert').filter({ hasText: text }).waitFor();
    await choose(chat, 'setup.exe', 'MZ');
    await alert(/setup.exe cannot be used/);
    await choose(chat, 'empty.pdf', '');
    await alert(/is empty/);
    chat.relay = (request, send) =>
      request.offset > 0 ? Promise.reject(new Error('The line is down')) : send();
    await choose(chat, 'long.pdf', randomBytes(700_000));
    await alert(/The line is down/);
    await eventually(() => expect(readdirSync(join(home, 'transit'))).toEqual([]));
    expect([readdirSync(home), chat.messages]).toEqual([['transit'], []]);
  });

  it('refuses an oversized upload at its first piece, and a name cannot lead out of the inbox', async () => {
    const view = (request: object) => server.raw('study_view', { request });
    const piece = { action: 'upload', offset: 0, data: 'AAAA' };
    expect((await view({ ...piece, name: 'film.pdf', size: 2 ** 30 + 1 })).content[0].text).toContain(
      'over the limit of 1024 MiB',
    );
    expect(readdirSync(home)).toEqual([]);

    const name = '../..\\CON.png';
    const { id } = (await view({ ...piece, name })).structuredContent;
    const { path } = (await view({ action: 'drop', id, name, size: 3 })).structuredContent;
    expect(path).toBe(join(home, 'inbox', '.._.._CON.png'));
  });
});
