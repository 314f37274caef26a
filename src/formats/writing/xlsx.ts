import { uniq } from 'es-toolkit';
import { escapeUTF8 } from 'entities';
import { fieldText } from '../../content/text';
import { mapYielding } from '../../event-loop';
import { count, shortened } from '../../wording';
import { writeArchive } from '../archive';
import type { ExportedNote } from './types';

/** Excel calls a workbook with a longer cell damaged. */
const MAX_CELL = 32_767;
const COLUMN_WIDTH = 36;
const STYLE = { cell: 1, header: 2 };
/** What XML cannot hold, and an underscore that would be read as the start of such an escape. */
const ESCAPED = /(?![\t\n])[\p{Cc}\ufffe\uffff]|_(?=x[\da-f]{4}_)/giu;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const relationships = (targets: Record<string, string>): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** Number format 49 is "Text", which keeps a cell text when it is edited too. */
const textStyle = (font: number): string =>
  `<xf numFmtId="49" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>`;

const FIXED_PARTS = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${CONTENT}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${CONTENT}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${CONTENT}.styles+xml"/></Types>`,
  '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/_rels/workbook.xml.rels': relationships({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="Cards" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  'xl/styles.xml': `<styleSheet ${MAIN}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>${textStyle(0)}${textStyle(1)}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/**
 * A workbook with a column for each field's name, in plain text. Unlike CSV, it can say that "007", "1/2" and "=x"
 * are text. Gives a sentence on what was cut, if anything was.
 */
export async function writeWorkbook(notes: ExportedNote[], path: string): Promise<string | undefined> {
  const names = uniq(notes.flatMap(({ fields }) => fields.map(({ name }) => name)));
  const rows = await mapYielding(notes, ({ fields, deck, tags, noteType }) => [
    ...names.map((name) => fieldText(fields.find((field) => field.name === name)?.html ?? '')),
    ...[deck, tags.join(' '), noteType],
  ]);
  const header = [...names, 'Deck', 'Tags', 'Note type'];
  const lines = await mapYielding([...[header, ...rows].entries()], ([at, cells]) => rowXml(cells, at + 1));
  const sheet = `<worksheet ${MAIN}>
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="${header.length}" width="${COLUMN_WIDTH}" style="${STYLE.cell}" customWidth="1"/></cols>
<sheetData>${lines.join('')}</sheetData></worksheet>`;

  await writeArchive(
    path,
    Object.entries({ ...FIXED_PARTS, 'xl/worksheets/sheet1.xml': sheet }).map(([name, xml]) => ({
      name,
      read: () =>
        Promise.resolve(Buffer.from(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`)),
      compress: true,
    })),
  );
  const cut = rows.flat().filter((text) => text.length > MAX_CELL).length;
  return cut > 0
    ? `${count(cut, 'cell')} had to be cut to the ${MAX_CELL} characters that Excel allows.`
    : undefined;
}

function rowXml(cells: string[], row: number): string {
  const style = row === 1 ? STYLE.header : STYLE.cell;
  const xml = cells.map((text, at) =>
    text
      ? `<c r="${columnName(at)}${row}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${cellXml(text)}</t></is></c>`
      : '',
  );
  return `<row r="${row}">${xml.join('')}</row>`;
}

function cellXml(text: string): string {
  const fitting = text.length > MAX_CELL ? shortened(text, MAX_CELL - 1) : text;
  return escapeUTF8(fitting).replace(
    ESCAPED,
    (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}

/** A to Z, then AA. */
function columnName(at: number): string {
  return (at >= 26 ? columnName(Math.floor(at / 26) - 1) : '') + String.fromCharCode(65 + (at % 26));
}
