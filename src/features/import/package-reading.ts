import { extname } from 'node:path';
import { type AnkiPackage, FIELD_SEPARATOR, type NoteRow } from '../../collection';
import { FIRST_NOTES, firstNotes, type ImportOutcome, type ShownDraft } from './report';

/** How a package was read. Ask before any note is taken out of it. */
export function packageReading(
  path: string,
  opened: AnkiPackage,
): Pick<ImportOutcome, 'read' | 'firstNotes'> {
  const noteTypes = opened.catalogue.noteTypes();
  const shown = ({ mid, flds, tags }: NoteRow, at: number): ShownDraft => ({
    line: at + 1,
    noteType: noteTypes.find(({ id }) => id === mid) ?? { fields: [] },
    fields: flds.split(FIELD_SEPARATOR),
    tags: tags.split(' ').filter(Boolean),
  });
  return {
    read: { format: `${extname(path).slice(1).toLowerCase()}, layout ${opened.layout}` },
    firstNotes: firstNotes(opened.notes(FIRST_NOTES).map(shown)),
  };
}
