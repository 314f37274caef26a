import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../config/whole-file';
import { UnavailableError } from '../../errors';
import type { Anki, ParamsOf } from '../actions/vocabulary';
import { AnkiPackage } from '../apkg/anki-package';
import { onAnkiError } from '../client/anki-error';
import { DEFAULT_DECK_ID } from '../decks';
import { inTemporaryFolder, OtherComputerError, passingName } from '../files';
import { setCardValues } from '../lookup';
import { noteIds } from '../search';
import type { Homes, TemporaryDecks } from './temporary-decks';

// AnkiConnect exports only whole decks.

export async function exportNotes(
  anki: Anki,
  { notes, path, changing }: ParamsOf<'exportNotes'>,
  temporaryDecks: TemporaryDecks,
): Promise<void> {
  if (changing) await exportAsDeck(anki, changing, path, temporaryDecks);
  else await exportOutOfDecks(anki, notes, path);
}

const cannotWrite = (): Error => new OtherComputerError("Anki cannot write to this computer's disk.");

/** Exports the decks that hold the notes, and drops the other notes. It changes nothing, but may be slow. */
async function exportOutOfDecks(anki: Anki, notes: number[], path: string): Promise<void> {
  const cards = await anki.call('findCards', { query: noteIds(notes) });
  const decks = Object.keys(await anki.call('getDecks', { cards }));
  const topmost = decks.filter((deck) => !decks.some((other) => deck.startsWith(`${other}::`)));
  await inTemporaryFolder(async (folder) => {
    const packages: AnkiPackage[] = [];
    try {
      for (const deck of topmost) {
        const file = join(folder, `${packages.length}.apkg`);
        await exportDeck(anki, deck, file);
        if (!existsSync(file)) throw cannotWrite();
        packages.push(await AnkiPackage.open(file));
      }
      const [whole, ...others] = packages;
      if (!whole) throw new UnavailableError('The notes were deleted while they were being read.');
      for (const other of others) whole.absorb(other);
      whole.keepNotes(notes);
      await whole.save(path);
    } finally {
      for (const opened of packages) opened.close();
    }
  });
}

/** The cards pass through a deck of their own, within one request. Their siblings come along untouched. */
async function exportAsDeck(anki: Anki, cards: number[], path: string, decks: TemporaryDecks): Promise<void> {
  const [byDeck, deckIds, mediaFolder] = await Promise.all([
    anki.call('getDecks', { cards }),
    anki.call('deckNamesAndIds'),
    anki.call('getMediaDirPath'),
  ]);
  const homes: Homes = {};
  for (const [name, its] of Object.entries(byDeck)) {
    for (const card of its) homes[card] = deckIds[name] ?? DEFAULT_DECK_ID;
  }
  await decks.use(homes, async (deck) => {
    const did = await anki.call('createDeck', { deck });
    const exportTo = (pathThere: string): Promise<unknown> =>
      Promise.all([
        ...cards.map((card) => setCardValues(anki, card, { did })),
        exportDeck(anki, deck, pathThere),
        ...cards.map((card) => setCardValues(anki, card, { did: homes[card] })),
      ]);
    await exportTo(path);
    if (existsSync(path)) return;

    const filename = passingName();
    const [, data] = await Promise.all([
      exportTo(`${mediaFolder}/${filename}`),
      anki.call('retrieveMediaFile', { filename }),
      anki.call('deleteMediaFile', { filename }),
    ]);
    if (data === false) throw cannotWrite();
    await writeWhole(path, Buffer.from(data, 'base64'));
  });
}

/** A path that Anki cannot write shows as a missing file. */
function exportDeck(anki: Anki, deck: string, path: string): Promise<boolean> {
  return anki
    .call('exportPackage', { deck, path, includeSched: true })
    .catch(onAnkiError('noFile', () => false));
}
