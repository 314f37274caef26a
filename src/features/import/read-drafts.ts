import type { NoteType } from '../../anki';
import type { PictureNamer } from '../../content/markdown';
import { InputError } from '../../errors';
import type { Reading, Steering } from '../../formats/reading/types';
import { quote, quoteAll } from '../../toolkit';
import type { Drafted, FindNoteType } from './drafts';

const MAX_ROWS = 200_000;

/** A table or Markdown, and how to read it. */
export interface ListRequest extends Steering {
  /** Already checked. Without it, `text` is read. */
  path?: string;
  text?: string;
  /** Overrides whatever the file says. */
  modelName?: string;
}

/** What the reading needs to know of the place that the notes are bound for. */
export interface Destination {
  find: FindNoteType;
  /** Gets each picture of a Markdown file, as the file names it. */
  namePicture: PictureNamer;
}

export type ReadList = Drafted & { read: Reading };

const STOCK_TYPES: NoteType[] = [
  { name: 'Basic', fields: ['Front', 'Back'], isCloze: false },
  { name: 'Basic (and reversed card)', fields: ['Front', 'Back'], isCloze: false },
  { name: 'Cloze', fields: ['Text', 'Back Extra'], isCloze: true },
].map((type, at) => ({ ...type, id: at + 1, css: '', templates: [] }));

/** For reading with no collection: Anki's stock note types, and pictures left as they are named. */
export const WITHOUT_ANKI: Destination = {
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

/** Reads a list into the notes that it asks for. It writes nothing, and knows Anki only through `destination`. */
export async function readDrafts(request: ListRequest, destination = WITHOUT_ANKI): Promise<ReadList> {
  const { readListFile, readListText } = await import('../../formats/reading/source');
  const { path, text = '', encoding, modelName } = request;
  const source = await (path ? readListFile(path, encoding) : readListText(text));
  const rows = 'table' in source ? source.table.rows.length : source.markdown.entries.length;
  if (rows > MAX_ROWS)
    throw new InputError(`The file has ${rows} rows, and the limit is ${MAX_ROWS}. Split it.`);

  const drafted =
    'table' in source
      ? await (await import('./table-drafts')).draftTable(source.table, destination.find, modelName)
      : await (
          await import('./markdown-drafts')
        ).draftMarkdown(source.markdown, { ...destination, modelName });
  if (drafted.drafts.length + drafted.problems.length === 0) {
    throw new InputError(
      `No notes were found in this ${source.read.format.split(',')[0]}. Give rows of two or more columns, or Markdown with "Q:" and "A:" lines, "C:" lines with [gaps], or headings as questions.`,
    );
  }
  return {
    ...drafted,
    notices: source.notices.concat(drafted.notices),
    read: { ...source.read, ...drafted.read },
  };
}
