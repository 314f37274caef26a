import { readdirSync } from 'node:fs';
import { startAnki } from '../support/anki';
import { tempFolder } from '../support/folders';
import { overStdio, run } from '../support/process';
import { seedNote } from '../support/seed';

const SILENT = { code: 0, stdout: '', stderr: '' };
const due = (env: Record<string, string>, ...flags: string[]) => run({ args: ['due', ...flags], env });

it.each(['connect', 'engine'] as const)(
  "counts today's cards on %s, within the daily limit",
  async (target) => {
    const anki = await startAnki({ target });
    try {
      await seedNote(anki, { deck: 'One::Two' });
      for (let note = 0; note < 21; note++) await seedNote(anki, { deck: 'Many' });

      expect(await due(anki.env)).toEqual({ ...SILENT, stdout: '21 cards due\n' });
    } finally {
      await anki.stop();
    }
  },
);

it('says nothing, and makes nothing, with Anki closed or before its engine is set up', async () => {
  const ANKIMCP_HOME = tempFolder();
  expect(await due({ ANKIMCP_HOME })).toEqual(SILENT);
  expect(await due({ ANKIMCP_HOME, ANKI_COLLECTION: 'true' })).toEqual(SILENT);
  expect(readdirSync(ANKIMCP_HOME)).toEqual([]);
});

it("counts the store's cards, and as a hook only once that is turned on", async () => {
  const env = { ANKIMCP_HOME: tempFolder() };
  const server = await overStdio({ env });
  await server.call('add_card', { front: 'uno', back: 'one' }).finally(server.stop);
  expect(await due(env)).toEqual({ ...SILENT, stdout: '1 card due\n' });
  expect(await due(env, '--hook')).toEqual(SILENT);
  const { stdout } = await due({ ...env, ANKIMCP_DUE_HOOK: 'true' }, '--hook');
  expect(JSON.parse(stdout).systemMessage).toBe('Flashcards: 1 card due');
});
