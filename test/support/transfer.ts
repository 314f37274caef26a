import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnkiPackage } from '../../src/collection/apkg/anki-package';
import { writeArchive } from '../../src/formats/archive';
import type { TestAnki } from './anki';
import { tempFolder } from './folders';

export function fileWith(name: string, content: string | Uint8Array) {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

export async function zipWith(name: string, entries: Record<string, string | Uint8Array>) {
  const path = join(tempFolder(), name);
  const files = Object.entries(entries).map(([name, content]) => ({
    name,
    read: async () => Buffer.from(content),
    compress: true,
  }));
  await writeArchive(path, files);
  return path;
}

/** Runs Python on a collection of its own, `other`, and exports that. */
export async function packageFrom(anki: TestAnki, collection: string, code: string, layout = 2) {
  const path = join(tempFolder(), 'shared.apkg');
  await anki.python(`
from anki.collection import Collection, ExportAnkiPackageOptions
other = Collection(${JSON.stringify(collection)})
def add(front, back, other=other):
    note = other.new_note(other.models.by_name("Basic"))
    note.fields[:2] = [front, back]
    other.add_note(note, other.decks.id("Shared::Words"))
    return note
${code}
options = ExportAnkiPackageOptions(with_scheduling=True, with_deck_configs=True, with_media=True, legacy=${layout < 3 ? 'True' : 'False'})
other.export_anki_package(out_path=${JSON.stringify(path)}, options=options, limit=None)
other.close()
result = None`);
  if (layout > 1) return path;
  return AnkiPackage.with(path, async ({ sqlite, media }) => {
    const files = await Promise.all([...media.values()].map((read) => read()));
    return zipWith('old.apkg', {
      'collection.anki2': sqlite.toBytes(),
      media: JSON.stringify({ ...[...media.keys()] }),
      ...files,
    } as any);
  });
}

/** The notes that a search finds, oldest first, as they are stored. */
export function storedNotes(anki: TestAnki, query: string) {
  return anki.python<{ type: string; deck: string; fields: string[]; tags: string[]; cards: number[] }[]>(`
notes = [col.get_note(id) for id in sorted(col.find_notes(${JSON.stringify(query)}))]
result = []
for note in notes:
    cards = note.cards()
    result.append(dict(type=note.note_type()["name"], deck=col.decks.name(cards[0].did), fields=note.fields,
                       tags=note.tags, cards=[card.ord for card in cards]))`);
}

export const fieldsIn = async (anki: TestAnki, query: string) =>
  (await storedNotes(anki, query)).map((note) => note.fields);

/** A workbook of text cells, by sheet. */
export function workbookWith(sheets: Record<string, string[][]>, name = 'Book.xlsx') {
  const names = Object.keys(sheets);
  const cell = (text: string) => (text ? `<c t="inlineStr"><is><t>${text}</t></is></c>` : '<c></c>');
  const xml = (rows: string[][]) =>
    `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('')}</sheetData></worksheet>`;
  return zipWith(name, {
    'xl/workbook.xml': `<workbook><sheets>${names.map((sheet, at) => `<sheet name="${sheet}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Target="${at}.xml"/>`).join('')}</Relationships>`,
    ...Object.fromEntries(Object.values(sheets).map((rows, at) => [`xl/${at}.xml`, xml(rows)])),
  });
}
