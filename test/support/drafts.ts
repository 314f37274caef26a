import { type ListRequest, readDrafts, WITHOUT_ANKI } from '../../src/features/import/read-drafts';

const VOCAB = {
  id: 9,
  name: 'Vocab',
  fields: ['Lemma', 'Sound', 'Gloss'],
  isCloze: false,
  css: '',
  templates: [],
};
const find = async (name: string) => (name === 'Vocab' ? VOCAB : WITHOUT_ANKI.find(name));

/** What the importer reads in a text, with each note's fields as `rows`. */
export async function draft(text: string | undefined, request: ListRequest = {}) {
  const read = await readDrafts({ text, ...request }, { ...WITHOUT_ANKI, find });
  return { ...read, rows: read.drafts.map(({ fields }) => fields) };
}

export const draftFile = (path: string, request: ListRequest = {}) => draft(undefined, { path, ...request });
