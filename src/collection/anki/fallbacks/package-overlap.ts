import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../errors';
import type { Overlap } from '../../actions/imports';
import { AnkiPackage } from '../../apkg/anki-package';
import { allDecks, isTopLevel } from '../../decks';
import { inTemporaryFolder } from '../../files';
import { isRefusal } from '../../refusal';
import type { Anki, AnkiParams } from '../actions/vocabulary';

/** AnkiConnect shows guids and descriptions only in an export, so each deck is exported in turn. */
export async function packageOverlap(
  anki: Anki,
  { guids }: AnkiParams<'packageOverlap'>,
): Promise<Overlap | null> {
  const idByGuid = new Map<string, number>();
  const descriptions: Overlap['descriptions'] = [];
  const take = (exported: AnkiPackage): void => {
    const rows = exported.sqlite.all<{ guid: string; id: number }>('SELECT guid, id FROM notes');
    for (const { guid, id } of rows) idByGuid.set(guid, id);
    for (const { name, description } of exported.catalogue.deckSettings())
      if (description.text) descriptions.push({ deck: name, ...description });
  };
  for (const { name } of (await allDecks(anki)).filter(isTopLevel)) {
    if (!(await readExport(anki, name, take))) return null;
  }
  return { notes: guids.map((guid) => idByGuid.get(guid) ?? null), descriptions };
}

/** False when Anki is on another computer, or will not export the deck, or the export is too large to open. */
function readExport(anki: Anki, deck: string, use: (exported: AnkiPackage) => void): Promise<boolean> {
  return inTemporaryFolder(anki, async (folder) => {
    const path = join(folder, 'deck.apkg');
    try {
      await anki.call('exportPackage', { deck, path, includeSched: true });
      if (!existsSync(path)) return false;
      await AnkiPackage.with(path, use);
      return true;
    } catch (error) {
      if (isRefusal(error, 'unsupported', 'busy', 'noProfile')) throw error;
      if (isRefusal(error) || error instanceof InputError) return false;
      throw error;
    }
  });
}
