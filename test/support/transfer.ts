import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeArchive } from '../../src/anki/apkg/archive';
import { buildCard } from '../../src/features/store/card';
import type { CardStore } from '../../src/features/store/card-store';
import { scheduleColumns, scheduleOf } from '../../src/features/store/schedule';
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

let lastStoreId = 0;

/** A store card with four reviews, one a lapse, that is due so many days from now. */
export async function studiedInStore(store: CardStore, front: string, dueInDays: number) {
  const inDays = (days: number) => new Date(new Date().setDate(new Date().getDate() + days));
  lastStoreId = Math.max(lastStoreId + 1, Date.now());
  const card = buildCard({ card_id: lastStoreId, front, back: 'back' }, new Date());
  await store.put(card);
  for (const [days, grade] of [
    [-60, 4],
    [-50, 1],
    [-49, 3],
    [-20, 3],
  ] as const) {
    await store.grade(card.card_id, grade, inDays(days));
  }
  const [studied] = await store.get([card.card_id]);
  const schedule = { ...scheduleOf(studied!), due: inDays(dueInDays).toISOString() };
  const rescheduled = { ...studied!, ...scheduleColumns(card.card_id, schedule) };
  await store.put(rescheduled);
  return rescheduled;
}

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
