import type { NoteType } from '../../anki';
import { GAP_OPENING } from '../../content/cloze';
import { InputError } from '../../errors';
import { cellToHtml } from '../../formats/reading/cell-html';
import { fieldColumns, specialColumns } from '../../formats/reading/columns';
import type { FieldColumns, SpecialColumns } from '../../formats/reading/columns';
import { findLayout } from '../../formats/reading/header';
import type { Problem, Table, TableRow } from '../../formats/reading/types';
import { quote } from '../../toolkit';
import { type Draft, draftEach, type Drafted, FIELD_JOINER, type FindNoteType, stockName } from './drafts';

const SPECIAL_USES = { tags: 'tags', deck: 'deck', noteType: 'note type', id: 'left out' };

/** Turns a table's rows into notes. `modelName` overrides whatever the file says. */
export async function draftTable(table: Table, find: FindNoteType, modelName?: string): Promise<Drafted> {
  const named = modelName ?? (table.directives.get('notetype')?.trim() || undefined);
  const fieldNames = named === undefined ? [] : (await find(named)).fields;
  const { header, data, notices } = findLayout(table, fieldNames);
  const names = (table.columnNames ?? header?.cells ?? []).map((name) => name.trim());
  const drafter = new RowDrafter(table, data, names, specialColumns(table.directives, names, fieldNames));

  const { drafts, problems } = await draftEach(data, async (row) => {
    if (row.broken) throw new InputError(row.broken);
    const hasGap = row.cells.some((cell) => GAP_OPENING.test(cell));
    return drafter.draft(
      row,
      await find(modelName ?? drafter.cell(row, 'noteType') ?? named ?? stockName(hasGap)),
    );
  });
  const columns = drafts[0] && drafter.describe(drafts[0].noteType);
  return {
    drafts,
    problems,
    notices: [...notices, ...drafter.notices],
    read: { headerLine: header?.line ?? 0, columns },
  };
}

class RowDrafter {
  readonly notices: Problem[] = [];
  private readonly mappings = new Map<NoteType, FieldColumns>();
  /** The columns that have a name or a value. */
  private readonly used: number[];
  private readonly isHtml?: boolean;

  constructor(
    private readonly table: Table,
    rows: TableRow[],
    private readonly names: string[],
    private readonly special: SpecialColumns,
  ) {
    const html = table.directives.get('html')?.trim().toLowerCase();
    this.isHtml = html === undefined ? undefined : html === 'true';

    const width = rows.reduce((most, row) => Math.max(most, row.cells.length), names.length);
    const isUsed = (at: number): boolean => !!names[at] || rows.some((row) => row.cells[at]?.trim());
    const all = Array.from({ length: width }, (_, at) => at);
    // In Anki's own files a column's place names its field, even when it is empty throughout.
    this.used = table.directives.has('html')
      ? all
      : all.slice(all.findIndex(isUsed), all.findLastIndex(isUsed) + 1);
  }

  cell(row: TableRow, role: keyof SpecialColumns): string | undefined {
    return row.cells[this.special[role] ?? -1]?.trim() || undefined;
  }

  draft(row: TableRow, noteType: NoteType): Draft {
    this.checkWidth(row, noteType);
    const fields = this.mapping(noteType).sources.map((columns) =>
      columns
        .map((at) => cellToHtml(row.cells[at] ?? '', this.isHtml))
        .filter((html) => html !== '')
        .join(FIELD_JOINER),
    );
    return {
      line: row.line,
      noteType,
      fields,
      deck: this.cell(row, 'deck') ?? (this.table.directives.get('deck')?.trim() || undefined),
      tags: [...this.tagsIn(this.table.directives.get('tags')), ...this.tagsIn(this.cell(row, 'tags'))],
    };
  }

  describe(noteType: NoteType): string[] {
    const { sources, surplus } = this.mapping(noteType);
    const uses = new Map<number, string>();
    for (const [role, at] of Object.entries(this.special))
      uses.set(at, SPECIAL_USES[role as keyof SpecialColumns]);
    sources.forEach((columns, field) => {
      const name = noteType.fields[field] ?? '';
      for (const at of columns) uses.set(at, surplus.includes(at) ? `joined to ${name}` : name);
    });
    return this.used.map((at) => `${this.names[at] || `column ${at + 1}`} → ${uses.get(at)}`);
  }

  private mapping(noteType: NoteType): FieldColumns {
    const taken = Object.values(this.special);
    // Where each row has its own note type, the names cannot fit them all.
    const names = this.table.directives.has('notetype column') ? [] : this.names;
    const mapping =
      this.mappings.get(noteType) ??
      fieldColumns(
        this.used.filter((at) => !taken.includes(at)),
        names,
        noteType.fields,
      );
    this.mappings.set(noteType, mapping);
    return mapping;
  }

  private checkWidth({ line, cells }: TableRow, noteType: NoteType): void {
    if (cells.length === 1 && noteType.fields.length > 1 && !noteType.isCloze) {
      throw new InputError(`${quote(cells[0])} has no separator, so it has no back. Add a second column.`);
    }
    const width = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    const isUnusual = !this.names[width - 1] && this.names.length > 0 && width > this.names.length;
    if (!isUnusual) return;
    const cause = `The row has ${width} cells and the header ${this.names.length}`;
    // Its later cells have moved along, and a deck or tags would be taken from the wrong one.
    if (Object.keys(this.special).length > 0) {
      throw new InputError(`${cause}. Put a cell that holds the separator in double quotes.`);
    }
    this.notices.push({ line, reason: `${cause}. The surplus was kept, at the end of the note.` });
  }

  /** Anki separates tags with spaces. In a spreadsheet, people write "cell biology, exam". */
  private tagsIn(text = ''): string[] {
    const isList = !this.table.directives.has('tags column') && /[,;]/.test(text);
    return text.split(isList ? /[,;]/ : /[ \u3000\n\t]+/).filter((tag) => tag.trim() !== '');
  }
}
