import { stringify } from 'csv-stringify/sync';
import { GUARD_DIRECTIVE, guardCell } from '../lists/formula-guard';
import type { ExportedNote } from './types';

// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK = '\ufeff';

/** CSV under the `#` lines that Anki's own import understands too. */
export function toCsv(notes: ExportedNote[]): string {
  const fieldCount = notes.reduce((most, note) => Math.max(most, note.fields.length), 0);
  const places = Array.from({ length: fieldCount }, (_, at) => at);
  const isOneType = new Set(notes.map((note) => note.noteType)).size === 1;
  const names = places.map((at) => (isOneType ? (notes[0]?.fields[at]?.name ?? '') : `Field ${at + 1}`));
  const rows = notes.map(({ noteType, deck, tags, fields }) => [
    ...[noteType, deck, tags.join(' ')],
    ...places.map((at) => fields[at]?.html ?? ''),
  ]);

  const directives = [
    ...['separator:comma', 'html:true', `${GUARD_DIRECTIVE}:apostrophe`],
    ...['notetype column:1', 'deck column:2', 'tags column:3'],
    `columns:Note type,Deck,Tags,${csvLines([names])}`,
  ];
  return BYTE_ORDER_MARK + directives.map((line) => `#${line}`).join('\n') + csvLines(rows);
}

function csvLines(rows: string[][]): string {
  const guarded = rows.map((row) => row.map(guardCell));
  return stringify(guarded, { quoted: true });
}
