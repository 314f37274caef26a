import { countBy, maxBy, omitBy } from 'es-toolkit';
import type { NoteType } from '../../collection';
import { GAP_OPENING } from '../../content/cloze';
import { InputError } from '../../errors';
import { cellToHtml } from '../../formats/lists/cell-html';
import { fieldColumns, specialColumns } from '../../formats/lists/columns';
import type { FieldColumns, SpecialColumns } from '../../formats/lists/columns';
import { findLayout } from '../../formats/lists/header';
import { nameKey, roleOf } from '../../formats/lists/labels';
import { type Problem, problemAt, type Steering, type Table, type TableRow } from '../../formats/lists/types';
import { quote, quoteAll, shortened } from '../../toolkit';
import { ColumnChoice } from './column-choice';
import { type Draft, draftEach, type Drafted, FIELD_JOINER, type FindNoteType, stockName } from './drafts';
import { blankBackNotice, likelySides, whyNoFront } from './guess-checks';

const SPECIAL_USES = { tags: 'tags', deck: 'deck', noteType: 'note type', id: 'left out' };
const MAX_SHOWN_COLUMNS = 50;
const MAX_SHOWN_CELL = 60;

/** Turns a table's rows into notes. `modelName` overrides whatever the file says, and `isPlain` ignores that. */
export async function draftTable(
  table: Table,
  find: FindNoteType,
  { modelName, isPlain, ...steering }: Steering & { modelName?: string; isPlain?: boolean },
): Promise<Drafted> {
  const named = modelName ?? ((!isPlain && table.directives.get('notetype')?.trim()) || undefined);
  const fieldNames = named === undefined ? [] : (await find(named)).fields;
  const { header, data, notices } = findLayout(table, fieldNames, steering);
  const names = (header?.cells ?? table.columnNames ?? []).map((name) => name.trim());
  const drafter = new RowDrafter(table, data, names, specialColumns(table.directives, names, fieldNames));
  const noteTypeOf = (row: TableRow): Promise<NoteType> =>
    find(
      modelName ??
        (isPlain ? undefined : drafter.cell(row, 'noteType')) ??
        named ??
        stockName(drafter.hasGap(row)),
    );
  if (steering.columns && data[0]) drafter.follow(steering.columns, await noteTypeOf(data[0]));

  const { drafts, problems } = await draftEach(data, async (row) => {
    if (row.broken) throw new InputError(row.broken);
    return drafter.draft(row, await noteTypeOf(row));
  });
  const noteType = drafts[0]?.noteType;
  if (noteType && !steering.columns) drafter.checkGuess(noteType);
  const blankBacks = blankBackNotice(drafts, !header && steering.header === undefined);
  return {
    drafts,
    problems,
    notices: [...notices, ...drafter.notices, ...blankBacks],
    read: {
      headerLine: header?.line ?? 0,
      header: header && names.slice(0, MAX_SHOWN_COLUMNS).map((name) => shortened(name, MAX_SHOWN_CELL)),
      columns: noteType && drafter.describe(noteType),
    },
  };
}

class RowDrafter {
  readonly notices: Problem[] = [];
  private readonly mappings = new Map<NoteType, FieldColumns>();
  /** The columns that have a name or a value. */
  private readonly used: number[];
  private readonly isHtml?: boolean;
  /** How many cells a row should have, where that is known. */
  private width: number;
  private choice?: ColumnChoice;

  constructor(
    private readonly table: Table,
    private readonly rows: TableRow[],
    private readonly names: string[],
    private special: SpecialColumns,
  ) {
    const html = table.directives.get('html')?.trim().toLowerCase();
    this.isHtml = html === undefined ? undefined : html === 'true';
    this.width = names.length;

    const widest = rows.reduce((most, row) => Math.max(most, row.cells.length), names.length);
    const isUsed = (at: number): boolean => !!names[at] || rows.some((row) => row.cells[at]?.trim());
    const all = Array.from({ length: widest }, (_, at) => at);
    // In Anki's own files a column's place names its field, even when it is empty throughout.
    this.used = table.directives.has('html')
      ? all
      : all.slice(all.findIndex(isUsed), all.findLastIndex(isUsed) + 1);
  }

  /** Takes the caller's columns in place of the guess. */
  follow(columns: Record<string, string>, noteType: NoteType): void {
    const { names, table, rows } = this;
    const width = (this.used.at(-1) ?? 0) + 1;
    const choice = new ColumnChoice(columns, { names, width, indent: table.indent ?? 0 }, noteType);
    this.choice = choice;
    this.special = { ...omitBy(this.special, (at) => choice.used.includes(at ?? -1)), ...choice.special };
    const widths = Object.entries(countBy(rows, ({ cells }) => cells.length));
    const usual = Number(maxBy(widths, ([, times]) => times)?.[0]);
    this.width ||= Math.max(usual, ...[...choice.used, ...Object.values(this.special)].map((at) => at + 1));
  }

  cell(row: TableRow, role: keyof SpecialColumns): string | undefined {
    return row.cells[this.special[role] ?? -1]?.trim() || undefined;
  }

  hasGap({ cells }: TableRow): boolean {
    return cells.some((cell, at) => (this.choice?.used.includes(at) ?? true) && GAP_OPENING.test(cell));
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
      lines: row.lines,
      noteType,
      fields,
      deck: this.cell(row, 'deck') ?? (this.table.directives.get('deck')?.trim() || undefined),
      tags: [...this.tagsIn(this.table.directives.get('tags')), ...this.tagsIn(this.cell(row, 'tags'))],
    };
  }

  /** Refuses a front that makes nonsense, and points out columns that have no field of their own. */
  checkGuess(noteType: NoteType): void {
    const { sources, surplus } = this.mapping(noteType);
    const [front = '', back] = noteType.fields;
    const at = sources[0]?.[0] ?? 0;
    const name = this.names[at] ?? '';
    const isFilled = (column: number): boolean => this.rows.some(({ cells }) => cells[column]?.trim());
    const filled = sources.flat().filter(isFilled);
    const hasSurplus = surplus.length > 0 && filled.length > noteType.fields.length;
    if (hasSurplus) {
      const joined = quoteAll(surplus.filter(isFilled).map((column) => this.nameOf(column)));
      const reason = `Joined to ${quote(noteType.fields.at(-1))}, for want of a field: ${joined}. Give columns to choose otherwise.`;
      this.notices.push({ line: this.rows[0]?.line ?? 1, reason });
    }

    const isNamed = roleOf(name) === 'front' || nameKey(name) === nameKey(front);
    if (isNamed || this.table.directives.has('html') || this.table.directives.has('notetype column')) return;
    const cause = whyNoFront(this.rows, { at, name, hasSurplus });
    if (!cause) return;
    const [one, other] = likelySides(
      this.rows,
      hasSurplus ? filled.filter((column) => column !== at) : filled,
    );
    const example = { [front]: this.numberOf(one ?? 0), [back ?? front]: this.numberOf(other ?? 0) };
    throw new InputError(
      `${cause}, as in line ${this.rows[0]?.line}: ${quote(this.rows[0]?.cells)}. Nothing was imported. ` +
        `Give columns, with each field's header name or number, such as ${JSON.stringify(example)}.`,
    );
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
    return this.used
      .slice(0, MAX_SHOWN_COLUMNS)
      .map((at) => `${this.nameOf(at)} → ${uses.get(at) ?? 'left out'}`);
  }

  private nameOf(at: number): string {
    return shortened(this.names[at] || `column ${this.numberOf(at)}`, MAX_SHOWN_CELL);
  }

  private numberOf(at: number): number {
    return at + 1 + (this.table.indent ?? 0);
  }

  private mapping(noteType: NoteType): FieldColumns {
    const mapping =
      this.mappings.get(noteType) ?? this.choice?.fieldColumns(noteType) ?? this.guessMapping(noteType);
    this.mappings.set(noteType, mapping);
    return mapping;
  }

  private guessMapping(noteType: NoteType): FieldColumns {
    const taken = Object.values(this.special);
    // Where each row has its own note type, the names cannot fit them all.
    const names = this.table.directives.has('notetype column') ? [] : this.names;
    const free = this.used.filter((at) => !taken.includes(at));
    return fieldColumns(free, names, noteType.fields);
  }

  private checkWidth(row: TableRow, noteType: NoteType): void {
    const { cells } = row;
    const needsBack = (this.choice?.used ?? noteType.fields).length > 1 && !noteType.isCloze;
    if (cells.length === 1 && needsBack) {
      throw new InputError(
        `${quote(cells[0])} has no separator, so it has no back. Add a second column, or give separator.`,
      );
    }
    const width = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    if (this.width === 0 || width <= this.width) return;
    const cause = `The row has ${width} cells and ${this.names.length > 0 ? 'the header' : 'most others'} ${this.width}`;
    // Its later cells have moved along, and a field, a deck or tags would be taken from the wrong one.
    if (this.choice || Object.keys(this.special).length > 0) {
      throw new InputError(`${cause}. Put a cell that holds the separator in double quotes.`);
    }
    this.notices.push(problemAt(row, `${cause}. The surplus was kept, at the end of the note.`));
  }

  /** Anki separates tags with spaces. In a spreadsheet, people write "cell biology, exam". */
  private tagsIn(text = ''): string[] {
    const isList = !this.table.directives.has('tags column') && /[,;]/.test(text);
    return text.split(isList ? /[,;]/ : /[ \u3000\n\t]+/).filter((tag) => tag.trim() !== '');
  }
}
