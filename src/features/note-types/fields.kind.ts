import { createHash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compact, partition } from 'es-toolkit';
import {
  Collection,
  eachNoteMatching,
  findModel,
  noteIds,
  ofNoteType,
  type ParamsOf,
} from '../../collection';
import { writeWhole } from '../../config/whole-file';
import { type Backup, defineKind, membersNamed, type Parts, type Restoring } from '../../journal';
import { quote, quoteAll } from '../../toolkit';
import { ONE_WAY_SYNC } from './rules';

type Key = { noteType: number; field: string };
/** `text` is a digest of what all notes hold in it. The first of them is a part too, for a refusal to name. */
type State = Parts & { name: string; 'use in templates': boolean; text: string };
export type FieldTexts = [note: number, text: string][];
/** A page of texts, or the file in the record's folder that holds it. */
type Page = FieldTexts | string;
type Settings = ParamsOf<'restoreFieldSettings'>['settings'];
type Kept = (Page | Settings)[];

const CHARACTERS_PER_PAGE = 500_000;

/** A field that is added or removed, with its settings and the text that each note has in it. Its place is the note type's. */
export const typeFields = defineKind<Key, State, Kept>({
  ...{ name: 'fields', noun: 'field', stage: 'fields', isEntangled: true },

  read: (collection, keys, backup) => Promise.all(keys.map((key) => readField(collection, key, backup))),

  async restore(collection, steps, restoring) {
    for (const { key, current, target, kept = [] } of steps) {
      const model = await findModel(collection, key.noteType);
      if (!model) continue;
      const field = { modelName: model.name, fieldName: key.field };
      if (!current || !target) restoring.warn(ONE_WAY_SYNC);
      if (!current) await collection.call('modelFieldAdd', field);
      if (!target) await collection.call('modelFieldRemove', field);
      for (const piece of target ? kept : []) {
        if (typeof piece === 'string' || Array.isArray(piece))
          await refill(collection, key, piece, restoring);
        else
          await collection.call('restoreFieldSettings', {
            modelId: key.noteType,
            fieldName: key.field,
            settings: piece,
          });
      }
    }
  },
});

type FieldContent = Pick<State, 'text'>;

/** The content after one more note, oldest first. */
export function withText(content: FieldContent, note: FieldTexts[number]): FieldContent {
  const text = createHash('sha256')
    .update(JSON.stringify([content.text, note]))
    .digest('base64');
  return { ...content, text, ...(!content.text && membersNamed('note', [note[0]])) };
}

async function readField(
  collection: Collection,
  key: Key,
  backup?: Backup<Key, Kept>,
): Promise<State | null> {
  const { noteType, field } = key;
  const model = await findModel(collection, noteType);
  if (!model?.flds.some(({ name }) => name === field)) return null;

  const files: string[] = [];
  const page: FieldTexts = [];
  let content: FieldContent = { text: '' };
  let characters = 0;
  const savePage = async (): Promise<void> => {
    const [file, texts] = [randomUUID(), page.splice(0)];
    characters = 0;
    files.push(file);
    if (backup) await writeWhole(join(await backup.folder(), file), JSON.stringify(texts));
  };
  for await (const { noteId, fields } of eachNoteMatching(collection, ofNoteType(noteType))) {
    const value = fields[field]?.value;
    if (!value) continue;
    page.push([noteId, value]);
    content = withText(content, [noteId, value]);
    if ((characters += value.length) > CHARACTERS_PER_PAGE) await savePage();
  }
  if (page.length > 0) await savePage();
  if (backup) {
    const { shortfall, ...settings } = await collection.call('fieldSettings', {
      modelId: noteType,
      fieldName: field,
    });
    backup.keep(key, [...files, settings]);
    if (shortfall) backup.warn(shortfall);
  }
  const isShown = model.tmpls.some(({ qfmt, afmt }) => (qfmt + afmt).includes(`${field}}}`));
  return { name: field, 'use in templates': isShown, ...content };
}

async function refill(
  collection: Collection,
  { field }: Key,
  page: Page,
  restoring: Restoring,
): Promise<void> {
  const texts = new Map(
    typeof page === 'string'
      ? (JSON.parse(await readFile(join(restoring.folder, page), 'utf8')) as FieldTexts)
      : page,
  );
  // A note that has been deleted since has no field to fill.
  const look = async (): Promise<FieldTexts> =>
    compact(await collection.call('notesInfo', { query: noteIds([...texts.keys()]) }))
      .map(({ noteId, fields }): FieldTexts[number] => [noteId, fields[field]?.value ?? ''])
      .filter(([id, found]) => found !== texts.get(id));
  const typedIn = await collection.lookAndWrite(look, async (differing) => {
    const [free, taken] = partition(differing, ([, found]) => !found || restoring.force);
    const notes = free.map(([id]) => ({ id, fields: { [field]: texts.get(id) ?? '' } }));
    if (notes.length > 0) await collection.call('updateNotes', { notes });
    return taken.map(([id]) => id);
  });
  if (typedIn.length === 0) return;
  restoring.warn(`Note ${quoteAll(typedIn)} has new text in ${quote(field)}, which only force replaces.`);
  restoring.postpone();
}
