import type { NoteType } from '../../src/collection';
import { InputError } from '../../src/errors';
import { type Destination, type ListRequest, readDrafts } from '../../src/features/import/read-drafts';
import { quote, quoteAll } from '../../src/wording';

const VOCAB = {
  id: 9,
  name: 'Vocab',
  fields: ['Lemma', 'Sound', 'Gloss'],
  isCloze: false,
  css: '',
  templates: [],
};
const STOCK_TYPES: NoteType[] = [
  { name: 'Basic', fields: ['Front', 'Back'], isCloze: false },
  { name: 'Basic (and reversed card)', fields: ['Front', 'Back'], isCloze: false },
  { name: 'Cloze', fields: ['Text', 'Back Extra'], isCloze: true },
].map((type, at) => ({ ...type, id: at + 1, css: '', templates: [] }));

/** Anki's stock note types, and pictures left as they are named. */
const WITHOUT_ANKI: Destination = {
  find: (name) => {
    const type = STOCK_TYPES.find((stock) => stock.name === name);
    if (type) return Promise.resolve(type);
    const names = quoteAll(STOCK_TYPES.map((stock) => stock.name));
    return Promise.reject(
      new InputError(`The note type ${quote(name)} needs Anki. Give one of ${names} in model_name.`),
    );
  },
  namePicture: (picture) => picture,
};

const find = async (name: string) => (name === 'Vocab' ? VOCAB : WITHOUT_ANKI.find(name));

/** What the importer reads in a text, with each note's fields as `rows`. */
export async function draft(text: string | undefined, request: ListRequest = {}) {
  const read = await readDrafts({ text, ...request }, { ...WITHOUT_ANKI, find });
  return { ...read, rows: read.drafts.map(({ fields }) => fields) };
}

export const draftFile = (path: string, request: ListRequest = {}) => draft(undefined, { path, ...request });
