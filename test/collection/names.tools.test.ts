import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { literal } from '../../src/collection/search';
import { noisePng } from '../support/files';
import { propertyRuns } from '../support/property';
import { useAnki } from '../support/server';

const t = useAnki();

const awkward = (...more) =>
  fc
    .array(fc.constantFrom(...'ab_*"\\():-&<%\'é猫', ' or ', 're:', 'nc:', ...more), {
      minLength: 1,
      maxLength: 5,
    })
    .map((parts) => parts.join(''));

it('a search term finds the tag of that very name and no other', async () => {
  const tags = fc.uniqueArray(
    awkward().map((name) => name.replaceAll(' ', '_').replace(/:+/g, ':').replace(/^:|:$/g, 'b')),
    { minLength: 2, maxLength: 8 },
  );
  await fc.assert(
    fc.asyncProperty(tags, async (names) => {
      const notes = await Promise.all(
        names.map((tag) =>
          t.anki.call('addNote', {
            note: {
              deckName: 'Default',
              modelName: 'Basic',
              fields: { Front: 'q' },
              tags: [tag],
              options: { allowDuplicate: true },
            },
          }),
        ),
      );
      const found = await Promise.all(
        names.map(async (tag) => (await t.call('findNotes', { query: literal('tag', tag) })).noteIds),
      );
      await t.anki.call('deleteNotes', { notes });
      expect(found).toEqual(notes.map((note) => [note]));
    }),
    propertyRuns(10),
  );
});

it('any file name is refused, or stored inside the media folder where it can be read back', async () => {
  const folder = await t.anki.call('getMediaDirPath');
  const outside = () => readdirSync(dirname(folder)).filter((name) => name.endsWith('.png'));
  await fc.assert(
    fc.asyncProperty(
      awkward('..', '/', '.', 'CON', 'C:', '\0', '?', '[', 'É', 'x'.repeat(150)),
      async (name) => {
        const data = noisePng().toString('base64');
        const result = await t.raw('storeMediaFile', { filename: `${name}.png`, data });
        expect(outside()).toEqual([]);
        if (result.isError) return expect(result.content[0].text).toMatch(/not a plain file name/);
        const { filename } = result.structuredContent;
        expect((await t.call('retrieveMediaFile', { filename })).data).toBe(data);
        expect((await t.call('deleteMediaFile', { filename })).deleted).toBe(true);
      },
    ),
    propertyRuns(30),
  );
});
