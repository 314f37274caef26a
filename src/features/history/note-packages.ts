import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { NoteInfo } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { isAnkiError, onAnkiError } from '../../anki/client/anki-error';
import { DEFAULT_DECK_ID } from '../../anki/decks';
import { AnkiPackage } from '../../anki/apkg/anki-package';
import { downloaded, withUploaded } from '../../anki/apkg/media-route';
import type { CardRow } from '../../anki/apkg/rows';
import { UnavailableError } from '../../errors';
import { setValues } from './card-values';
import { groupBy } from './lists';
import { writeWhole } from './records';
import { type Homes, TemporaryDecks } from './temporary-decks';

// So many that moving them all twice still fits in one request.
const CARDS_PER_PACKAGE = 2000;

export interface Exported {
  file: string;
  /** As they are in the collection. */
  cards: CardRow[];
}

/** What an imported card is given once it has arrived. */
export interface Placement {
  id: number;
  did: number;
  due: number;
  flags: number;
}

/** Exact copies of notes, out of Anki and back. Only a package holds ids and FSRS memory. */
@Injectable()
export class NotePackages {
  constructor(
    private readonly anki: AnkiClient,
    private readonly temporaryDecks: TemporaryDecks,
  ) {}

  /** Takes one of `packageLoads`. Undefined when Anki will not export. */
  async export(notes: NoteInfo[], folder: string): Promise<Exported | undefined> {
    const file = `${randomUUID()}.apkg`;
    const path = join(folder, file);
    const cards = notes.flatMap((note) => note.cards);
    let homes: Homes = {};
    if (await this.anki.supports('exportNotes')) {
      await this.anki.call('exportNotes', { notes: notes.map(({ noteId }) => noteId), path });
    } else {
      homes = await this.exportAsDeck(cards, path);
    }
    if (!existsSync(path)) return undefined;

    await chmod(path, 0o600);
    const rows = await AnkiPackage.with(path, (opened) => opened.cards());
    const exported = new Set(rows.map(({ id }) => id));
    if (!cards.every((card) => exported.has(card))) {
      throw new UnavailableError(
        "Nothing was changed, because Anki's backup lacked some of the cards. Try again.",
      );
    }
    return { file, cards: rows.map((row) => ({ ...row, did: homes[row.id] ?? row.did })) };
  }

  /**
   * The cards arrive in a temporary deck, since Anki would put the package's options and descriptions on the
   * user's decks. Their due dates are set again, since a package does not hold the hour at which the day turns.
   */
  import(copy: AnkiPackage, cards: Placement[], folder: string): Promise<void> {
    const homes = Object.fromEntries(cards.map(({ id, did }) => [id, did]));
    return this.temporaryDecks.use(homes, async (deck) => {
      copy.sqlite.run(
        'UPDATE cards SET did = odid, due = coalesce(nullif(odue, 0), due), odid = 0, odue = 0 WHERE odid',
      );
      copy.catalogue.makeDecksPlain(copy.catalogue.decks().map(({ id }) => id));
      copy.catalogue.renameDecks(({ id }) => `${deck}::${id}`);
      const path = join(folder, `${deck}.apkg`);
      const importFrom = (pathThere: string): Promise<unknown> =>
        Promise.all([
          this.anki.call('importPackage', { path: pathThere }),
          ...cards.map(({ id, ...values }) => setValues(this.anki, id, values)),
        ]);
      try {
        await copy.save(path);
        await importFrom(path).catch(onAnkiError('noFile', () => withUploaded(this.anki, path, importFrom)));
      } finally {
        await rm(path, { force: true });
      }
    });
  }

  /** The add-on exports only whole decks. Returns the decks that the cards were taken from and put back in. */
  private async exportAsDeck(cards: number[], path: string): Promise<Homes> {
    const [byDeck, deckIds] = await Promise.all([
      this.anki.call('getDecks', { cards }),
      this.anki.call('deckNamesAndIds'),
    ]);
    const homes: Homes = {};
    for (const [name, its] of Object.entries(byDeck)) {
      for (const card of its) homes[card] = deckIds[name] ?? DEFAULT_DECK_ID;
    }
    await this.temporaryDecks.use(homes, async (deck) => {
      const did = await this.anki.call('createDeck', { deck });
      const exportTo = (pathThere: string): Promise<unknown> =>
        Promise.all([
          ...cards.map((card) => setValues(this.anki, card, { did })),
          this.anki.call('exportPackage', { deck, path: pathThere, includeSched: true }).catch(unlessRefused),
          ...cards.map((card) => setValues(this.anki, card, { did: homes[card] })),
        ]);
      await exportTo(path);
      const bytes = existsSync(path) ? undefined : await downloaded(this.anki, exportTo);
      if (bytes) await writeWhole(path, bytes, true);
    });
    return homes;
  }
}

/** A refusal shows as a missing file. */
function unlessRefused(error: unknown): void {
  if (!isAnkiError(error)) throw error;
}

/** The notes that exist, in groups that each fill a package. */
export function packageLoads(notes: (NoteInfo | undefined)[]): NoteInfo[][] {
  let cards = 0;
  const existing = notes.flatMap((note) => note ?? []);
  return [
    ...groupBy(existing, (note) => Math.floor((cards += note.cards.length) / CARDS_PER_PACKAGE)).values(),
  ];
}
