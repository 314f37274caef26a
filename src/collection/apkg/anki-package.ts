import { MIB } from '../../config/limits';
import { isStaticFile, keysOfSource, legalName, mediaKey, sourcesIn } from '../../content/media-names';
import { AnkimcpError, InputError, messageOf } from '../../errors';
import { Archive, type ArchiveLimits, damaged, tooLarge, writeArchive } from '../../formats/archive';
import { DAY_MS, dayOf } from '../days';
import { type Catalogue, JsonCatalogue, TableCatalogue } from './catalogue';
import { layoutIn, mediaListIn, unzstd } from './newest-layout';
import type { CardRow, NoteRow, ReviewRow } from './rows';
import { checkContents, disarm } from './soundness';
import { Sqlite } from './sqlite';

export const PACKAGE_LIMITS: ArchiveLimits = {
  entries: 500_000,
  entryBytes: 512 * MIB,
  totalBytes: 16_384 * MIB,
};

// By layout. The later two also hold a dummy of the first, which only asks the user to update Anki.
const COLLECTION_ENTRIES = ['collection.anki2', 'collection.anki21', 'collection.anki21b'];
const NEWEST_LAYOUT = 3;
const MAX_MEDIA_LIST_BYTES = 64 * MIB;

type Media = Map<string, () => Promise<Uint8Array>>;

/** A copy of an `.apkg` file to read, edit and save under another name. Always `close` it. */
export class AnkiPackage {
  readonly catalogue: Catalogue;

  constructor(
    readonly sqlite: Sqlite,
    readonly layout: number,
    readonly media: Media = new Map(),
    private readonly archive?: Archive,
  ) {
    disarm(sqlite);
    const tables = sqlite.all<{ name: string }>(`SELECT name FROM sqlite_master WHERE type = 'table'`);
    const missing = ['col', 'notes', 'cards', 'revlog'].find(
      (table) => !tables.some(({ name }) => name === table),
    );
    if (missing) throw new Error(`it has no table "${missing}"`);
    const [collection] = sqlite.all<{ ver: number }>('SELECT ver FROM col');
    if (!collection) throw new Error('it holds no collection');
    this.catalogue = collection.ver > 11 ? new TableCatalogue(sqlite) : new JsonCatalogue(sqlite);
  }

  static async open(path: string): Promise<AnkiPackage> {
    const archive = await Archive.open(path, PACKAGE_LIMITS);
    let sqlite: Sqlite | undefined;
    try {
      const layout = await layoutOf(archive, path);
      const read = async (entry: string): Promise<Buffer> => {
        const bytes = await archive.read(entry);
        if (layout < NEWEST_LAYOUT) return bytes;
        return unzstd(bytes, `"${entry}" in ${path}`, PACKAGE_LIMITS.entryBytes);
      };
      const files = archive.has('media') ? mediaFiles(await read('media'), layout, path) : [];
      const present = files.filter(({ entry }) => archive.has(entry));
      const media: Media = new Map(present.map(({ entry, name }) => [name, () => read(entry)]));
      sqlite = await Sqlite.open(await read(COLLECTION_ENTRIES[layout - 1] ?? ''));
      return new AnkiPackage(sqlite, layout, media, archive);
    } catch (error) {
      sqlite?.close();
      archive.close();
      throw error instanceof InputError ? error : damaged(path, messageOf(error));
    }
  }

  /** Opens a package for the length of `use`. */
  static async with<T>(path: string, use: (opened: AnkiPackage) => Promise<T> | T): Promise<T> {
    const opened = await AnkiPackage.open(path);
    try {
      return await use(opened);
    } finally {
      opened.close();
    }
  }

  /** As `with`, for a package that someone else made. */
  static withChecked<T>(path: string, use: (opened: AnkiPackage) => Promise<T>): Promise<T> {
    return AnkiPackage.with(path, (opened) => {
      try {
        checkContents(opened.sqlite, opened.catalogue);
      } catch (error) {
        throw error instanceof InputError ? error : damaged(path, messageOf(error));
      }
      // SQLite finds a damaged page only when it comes to read it.
      return use(opened).catch((error: unknown) => {
        const isItsFault =
          !(error instanceof AnkimcpError) && messageOf(error).includes('disk image is malformed');
        throw isItsFault ? damaged(path, messageOf(error)) : error;
      });
    });
  }

  /** The oldest first. Without a `limit`, all. */
  notes(limit = -1): NoteRow[] {
    return this.sqlite.all('SELECT id, guid, mid, mod, tags, flds FROM notes ORDER BY id LIMIT ?', limit);
  }

  cards(): CardRow[] {
    return this.sqlite.all('SELECT * FROM cards ORDER BY id');
  }

  reviews(): ReviewRow[] {
    return this.sqlite.all('SELECT * FROM revlog ORDER BY id');
  }

  /** The date from which its cards count their due days, as `dayOf` numbers dates. */
  firstDay(): number {
    const created = (this.sqlite.all<{ crt: number }>('SELECT crt FROM col')[0]?.crt ?? 0) * 1000;
    const minutesWest = this.catalogue.setting('creationOffset');
    return typeof minutesWest === 'number'
      ? Math.floor((created - minutesWest * 60_000) / DAY_MS)
      : dayOf(created, 0);
  }

  /** Removes every other note, with its cards, its reviews and the media that only it uses. */
  keepNotes(ids: number[]): void {
    this.sqlite.run(
      'DELETE FROM notes WHERE id NOT IN (SELECT value FROM json_each(?))',
      JSON.stringify(ids),
    );
    this.sqlite.run(`
      DELETE FROM cards WHERE nid NOT IN (SELECT id FROM notes);
      DELETE FROM revlog WHERE cid NOT IN (SELECT id FROM cards);`);
    const used = new Set(this.notes().flatMap((note) => sourcesIn(note.flds).flatMap(keysOfSource)));
    for (const name of this.media.keys()) {
      if (!used.has(mediaKey(legalName(name))) && !isStaticFile(name)) this.media.delete(name);
    }
  }

  /** As Anki does when it empties a filtered deck, which may have put any card in the queue of reviews. */
  emptyFilteredDecks(): void {
    this.sqlite.run(`
      UPDATE cards SET did = odid, due = coalesce(nullif(odue, 0), due), odid = 0, odue = 0, queue = CASE
        WHEN queue < 0 THEN queue WHEN type IN (0, 2) THEN type WHEN coalesce(nullif(odue, 0), due) > 1e9 THEN 1 ELSE 3 END
      WHERE odid`);
  }

  /** As Anki does in an export without scheduling: every card is new, in the place that it has or had among them. */
  forgetProgress(): void {
    this.emptyFilteredDecks();
    this.sqlite.run(`
      DELETE FROM revlog;
      UPDATE notes SET tags = replace(replace(tags, ' leech ', ' '), ' marked ', ' ');
      WITH known AS (SELECT id, nid, iif(type = 0, due, nullif(data, '') ->> 'pos') AS place FROM cards),
        places AS (
          SELECT id, coalesce(place, coalesce(max(place) OVER (), 0) + dense_rank() OVER (ORDER BY nid)) AS place
          FROM known)
      UPDATE cards SET type = 0, queue = 0, due = places.place, ivl = 0, factor = 0, reps = 0, lapses = 0,
        left = 0, flags = 0, data = ''
      FROM places WHERE places.id = cards.id`);
  }

  /** Takes in another export of the same collection, in a layout before the newest. Keep it open until `save`. */
  absorb(other: AnkiPackage): void {
    for (const table of ['notes', 'cards', 'revlog']) {
      this.sqlite.insert(table, other.sqlite.all(`SELECT * FROM ${table}`));
    }
    for (const column of ['models', 'decks', 'dconf']) {
      const [theirs] = other.sqlite.all<{ json: string }>(`SELECT ${column} AS json FROM col`);
      this.sqlite.run(
        `UPDATE col SET ${column} = (
          SELECT json_group_object(key, json(value)) FROM (
            SELECT key, value FROM json_each(${column}) UNION ALL
            SELECT key, value FROM json_each(?) WHERE ${column} -> ('$."' || key || '"') IS NULL))`,
        theirs?.json ?? '{}',
      );
    }
    for (const [name, read] of other.media) this.media.set(name, read);
  }

  /** Anki replaces a note or note type with the package's copy when that is newer. This makes none newer. */
  backdate(): void {
    this.sqlite.run('UPDATE notes SET mod = 0');
    this.catalogue.backdateNoteTypes();
  }

  /** Writes a new file, never in the newest layout, which the add-on cannot import before Anki 26.09. */
  async save(path: string): Promise<void> {
    const names = JSON.stringify({ ...[...this.media.keys()] });
    await writeArchive(path, [
      {
        name: this.layout === 1 ? 'collection.anki2' : 'collection.anki21',
        read: () => Promise.resolve().then(() => this.sqlite.toBytes()),
        compress: true,
      },
      { name: 'media', read: () => Promise.resolve(Buffer.from(names)), compress: true },
      ...[...this.media.values()].map((read, entry) => ({ name: String(entry), read, compress: false })),
    ]);
  }

  close(): void {
    this.sqlite.close();
    this.archive?.close();
  }
}

async function layoutOf(archive: Archive, path: string): Promise<number> {
  const declared = archive.has('meta') ? layoutIn(await archive.read('meta')) : undefined;
  if (declared !== undefined && declared > NEWEST_LAYOUT) {
    throw new InputError(
      `${path} has package layout ${declared}, which is newer than ankimcp can read. Import it in Anki with File > Import.`,
    );
  }
  const layout = COLLECTION_ENTRIES.findLastIndex((entry) => archive.has(entry)) + 1;
  if (layout === 0) throw damaged(path, 'it holds no collection');
  return layout;
}

function mediaFiles(list: Buffer, layout: number, path: string): { entry: string; name: string }[] {
  if (list.length > MAX_MEDIA_LIST_BYTES)
    throw tooLarge(`The list of media in ${path}`, MAX_MEDIA_LIST_BYTES);
  if (layout < NEWEST_LAYOUT) {
    const names = JSON.parse(list.toString() || '{}') as Record<string, string>;
    return Object.entries(names).map(([entry, name]) => ({ entry, name }));
  }
  const files = mediaListIn(list);
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > PACKAGE_LIMITS.totalBytes) throw tooLarge(path, PACKAGE_LIMITS.totalBytes);
  return files;
}
