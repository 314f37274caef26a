import { unescape } from 'node:querystring';
import { mapValues } from 'es-toolkit';
import { legalName, sourcesIn } from '../../../content/media-names';
import { UnavailableError } from '../../../errors';
import { allEnded } from '../../../event-loop';
import type { NoteEdit } from '../../actions/bulk';
import type { AnkiPackage } from '../../apkg/anki-package';
import { FIELD_SEPARATOR } from '../../apkg/rows';
import { fieldEntries, lookUpNotes } from '../../lookup';
import { isRefusal } from '../../refusal';
import type { Anki } from '../actions/vocabulary';

// A media file may have a name that Anki would not have chosen. Its export then fails, unless it leaves media
// out, which AnkiConnect cannot ask for. And its import rewrites the name in the note, which then shows nothing.

export const MARK = 'ankimcp_hidden_';
const REFERENCE = /(?<=\s)(?:src|data)=|(?<=\[)sound:/gi;
/** More would be split among requests, and a kill in between would leave the mark in the notes. */
const MOST_HIDDEN_BYTES = 300_000;

/** The fields to hide from an export, with their text as it is. */
async function oddFieldsOf(anki: Anki, notes: number[]): Promise<NoteEdit[]> {
  const { found } = await lookUpNotes(anki, notes);
  const edits = found.flatMap((note) => oddAmong(note.noteId, fieldEntries(note)));
  return Buffer.byteLength(JSON.stringify(edits)) > MOST_HIDDEN_BYTES ? [] : edits;
}

/** The fields to write again after importing these notes of a package. */
export function oddFieldsIn(copy: AnkiPackage, notes: Set<number>): NoteEdit[] {
  const names = new Map(copy.catalogue.noteTypes().map(({ id, fields }) => [id, fields]));
  return copy.notes().flatMap(({ id, mid, flds }) => {
    const texts = notes.has(id) ? flds.split(FIELD_SEPARATOR) : [];
    return oddAmong(
      id,
      texts.map((html, i) => [names.get(mid)?.[i] ?? '', html]),
    );
  });
}

function oddAmong(id: number, fields: [name: string, html: string][]): NoteEdit[] {
  const isOdd = (source: string): boolean =>
    !source.includes('/') && [source, unescape(source)].some((name) => legalName(name) !== name);
  const odd = fields.filter(([, html]) => sourcesIn(html).some(isOdd));
  return odd.length > 0 ? [{ id, fields: Object.fromEntries(odd) }] : [];
}

/** The notes stop naming their files for the length of one request, which Anki completes even if this server dies. */
export function withMediaHidden<T>(anki: Anki, notes: number[], work: () => Promise<T>): Promise<T> {
  const write = (note: NoteEdit): Promise<void> => anki.call('updateNoteFields', { note });
  const writeBack = (note: NoteEdit): Promise<void> =>
    write(note).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      return write(note).catch(() => Promise.reject(stillHidden(note)));
    });
  return anki.lookAndWrite(
    () => oddFieldsOf(anki, notes),
    async (odd) => {
      const hiding = Promise.all(odd.map(({ id, fields }) => write({ id, fields: mapValues(fields, hide) })));
      return (await allEnded([hiding, work(), Promise.all(odd.map(writeBack))]))[1];
    },
  );
}

const hide = (html: string): string => html.replace(REFERENCE, `${MARK}$&`);

const stillHidden = ({ id }: NoteEdit): UnavailableError =>
  new UnavailableError(
    `Anki refused to save note ${id} after its backup, so this stopped. To show its media again, remove "${MARK}" from its fields.`,
  );
