import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { difference, pickBy } from 'es-toolkit';
import { UnavailableError } from '../../../errors';
import { AnkiPackage } from '../../apkg/anki-package';
import { dropStrays } from '../../apkg/strays';
import { DEFAULT_DECK_ID } from '../../decks';
import { inTemporaryFolder, OtherComputerError } from '../../files';
import { GET_OUR_ADDON, isRefusal, onRefusal } from '../../refusal';
import { allOf, cardIds, noteIds } from '../../search';
import type { Anki, AnkiParams } from '../actions/vocabulary';
import { passingName } from '../packages';
import { MARK, withMediaHidden } from './odd-media';
import type { Homes, TemporaryDecks } from './temporary-decks';

// AnkiConnect exports only whole decks. A note's cards in other decks come along, untouched.

type CardsByDeck = Record<string, number[]>;
type ExportTo = (pathThere: string) => Promise<unknown>;
type Export = AnkiParams<'exportNotes'>;

/** A backup that fails is tried once more without the media that may be the cause. Then the change is refused. */
export async function exportNotes(anki: Anki, wanted: Export, temporaryDecks: TemporaryDecks): Promise<void> {
  const attempt = (hidesMedia: boolean): Promise<void> =>
    exportDecks(anki, wanted, temporaryDecks, hidesMedia);
  if (!wanted.changing) return attempt(false);
  try {
    await attempt(false).catch(onRefusal('other', () => attempt(true)));
  } catch (error) {
    if (!(error instanceof OtherComputerError || isRefusal(error))) throw error;
    throw new UnavailableError(
      `Nothing was changed, because Anki could not export a backup. ${error.message} Tools > Check Media in Anki mends the file names that stop an export. ${GET_OUR_ADDON}`,
    );
  }
}

/**
 * Exports the decks that the cards are in now, and drops the other notes. That changes nothing, but is slow
 * for a large deck. So cards that are about to change pass through a deck of their own, where that is harmless.
 */
async function exportDecks(
  anki: Anki,
  wanted: Export,
  temporaryDecks: TemporaryDecks,
  hidesMedia: boolean,
): Promise<void> {
  const { notes, changing } = wanted;
  const cards = changing ?? (await anki.call('findCards', { query: noteIds(notes) }));
  const [byDeck, movable] = await Promise.all([
    anki.call('getDecks', { cards }),
    changing ? movableAmong(anki, changing) : [],
  ]);
  const moving = pickBy(byDeck, (its) => difference(its, movable).length === 0) as CardsByDeck;
  const staying = difference(Object.keys(byDeck), Object.keys(moving));
  const topmost = staying.filter((deck) => !staying.some((other) => deck.startsWith(`${other}::`)));

  await inTemporaryFolder(anki, async (folder) => {
    const files: string[] = [];
    const collect = async (exportTo: ExportTo): Promise<void> => {
      const file = join(folder, `${files.length}.apkg`);
      const asBackup = <T>(work: () => Promise<T>): Promise<T> =>
        hidesMedia ? withMediaHidden(anki, notes, work) : work();
      await asBackup(() => exportTo(file));
      // Only a backup may write to Anki's media folder.
      if (!existsSync(file) && changing) await throughMedia(anki, exportTo, file, asBackup);
      if (!existsSync(file)) throw new OtherComputerError("Anki cannot write to this computer's disk.");
      files.push(file);
    };
    for (const deck of topmost) await collect((there) => exportDeck(anki, deck, there));
    if (Object.keys(moving).length > 0) await passThroughDeck(anki, moving, temporaryDecks, collect);
    await joinPackages(files, wanted);
  });
}

/** A move would end a card's stay in a filtered deck. On the rewrite it also rewrites FSRS memory. */
async function movableAmong(anki: Anki, cards: number[]): Promise<number[]> {
  const [atHome, rewritten] = await Promise.all([
    anki.call('findCards', { query: allOf(cardIds(cards), '-deck:filtered') }),
    anki.isRewrite(),
  ]);
  return rewritten ? [] : atHome;
}

/** In and out within one request. */
async function passThroughDeck(
  anki: Anki,
  byDeck: CardsByDeck,
  temporaryDecks: TemporaryDecks,
  collect: (exportTo: ExportTo) => Promise<void>,
): Promise<void> {
  const deckIds = await anki.call('deckNamesAndIds');
  const homes: Homes = {};
  for (const [name, its] of Object.entries(byDeck)) {
    for (const card of its) homes[card] = deckIds[name] ?? DEFAULT_DECK_ID;
  }
  await temporaryDecks.use(homes, (deck) =>
    collect((there) =>
      Promise.all([
        anki.call('changeDeck', { cards: Object.values(byDeck).flat(), deck }),
        exportDeck(anki, deck, there),
        ...Object.entries(byDeck).map(([home, cards]) => anki.call('changeDeck', { cards, deck: home })),
      ]),
    ),
  );
}

async function throughMedia(
  anki: Anki,
  exportTo: ExportTo,
  file: string,
  asBackup: <T>(work: () => Promise<T>) => Promise<T>,
): Promise<void> {
  const filename = passingName();
  const mediaFolder = await anki.call('getMediaDirPath');
  const [, data] = await asBackup(() =>
    Promise.all([
      exportTo(`${mediaFolder}/${filename}`),
      anki.call('retrieveMediaFile', { filename }),
      anki.call('deleteMediaFile', { filename }),
    ]),
  );
  if (data !== false) await writeFile(file, data, 'base64');
}

async function joinPackages(files: string[], { notes, path, changing }: Export): Promise<void> {
  const packages: AnkiPackage[] = [];
  try {
    for (const file of files) packages.push(await AnkiPackage.open(file));
    const [whole, ...others] = packages;
    if (!whole) throw new UnavailableError('The notes were deleted while they were being read.');
    for (const other of others) whole.absorb(other);
    whole.keepNotes(notes);
    if (changing) {
      whole.media.clear();
      whole.sqlite.run(`UPDATE notes SET flds = replace(flds, ?, '')`, MARK);
    } else {
      dropStrays(whole);
    }
    await whole.save(path);
  } finally {
    for (const opened of packages) opened.close();
  }
}

/** A path that Anki cannot write shows as a missing file. */
function exportDeck(anki: Anki, deck: string, path: string): Promise<boolean> {
  return anki
    .call('exportPackage', { deck, path, includeSched: true })
    .catch(onRefusal('noFile', () => false));
}
