import { uniq } from 'es-toolkit';
import { allMediaNames, type Collection, type AnkiPackage, digestOf, mediaDigests } from '../../collection';
import { hashedName, isStaticFile, legalName, mediaKey, withSourcesRenamed } from '../../content/media-names';
import { quoteAll } from '../../toolkit';

/**
 * Leaves a package only files whose names are free, and points its notes at the right ones. Anki tells `Cell.png`
 * from `cell.png`, and so would write one over the other on a disk that does not. Gives a remark, if one is due.
 */
export async function fitMedia(collection: Collection, copy: AnkiPackage): Promise<string | undefined> {
  if (copy.media.size === 0) return undefined;
  const incoming = [...copy.media].map(([name, read]) => ({ name: legalName(name), read }));
  const taken = await takenNames(
    collection,
    incoming.map(({ name }) => name),
  );
  const renamed = new Map<string, string>();
  const leftOut: string[] = [];
  copy.media.clear();

  for (const { name, read } of incoming) {
    const holder = taken.get(mediaKey(name));
    let final = name;
    if (holder) {
      const bytes = Buffer.from(await read());
      const isSame = (await holder.digest()) === digestOf(bytes);
      // Templates name a static file, so it cannot take another name. Anki too keeps the user's.
      if (isStaticFile(name) && !(isSame && holder.name === name)) leftOut.push(name);
      if (isSame || isStaticFile(name)) {
        renamed.set(name, holder.name.normalize());
        continue;
      }
      final = hashedName(name, bytes);
      const earlier = taken.get(mediaKey(final));
      renamed.set(name, earlier?.name.normalize() ?? final);
      if (earlier) continue;
    }
    copy.media.set(final, read);
    taken.set(mediaKey(final), { name: final, digest: async () => digestOf(Buffer.from(await read())) });
  }

  renameInNotes(copy, new Map([...renamed].filter(([from, to]) => from !== to)));
  if (leftOut.length > 0) return `You already have ${quoteAll(leftOut)}, and yours stays.`;
}

interface Holder {
  name: string;
  digest: () => Promise<string | null | undefined>;
}

/** The collection's files by `mediaKey`. Of two that a disk tells apart, the one that is spelt as wanted. */
async function takenNames(collection: Collection, wanted: string[]): Promise<Map<string, Holder>> {
  const files = await allMediaNames(collection);
  const present = new Set(files);
  const byKey = new Map(
    [...files, ...wanted.filter((name) => present.has(name))].map((name) => [mediaKey(name), name]),
  );
  const namesakes = uniq(wanted.flatMap((name) => byKey.get(mediaKey(name)) ?? []));
  const found = await mediaDigests(collection, namesakes);
  const digests = new Map(namesakes.map((name, at) => [name, found[at]]));
  return new Map(
    [...byKey].map(([key, name]) => [key, { name, digest: () => Promise.resolve(digests.get(name)) }]),
  );
}

function renameInNotes(copy: AnkiPackage, renamed: Map<string, string>): void {
  if (renamed.size === 0) return;
  copy.sqlite.runEach(
    'UPDATE notes SET flds = ? WHERE id = ?',
    copy.notes().map(({ id, flds }) => [withSourcesRenamed(flds, renamed), id]),
  );
}
