import { findName, type NoteType } from '../../collection';

// Anki names its stock note types in the language that the collection was created in.
const STOCK = {
  Basic: { kind: 1, templates: 1, fields: ['Front', 'Back'] },
  'Basic (and reversed card)': { kind: 2, templates: 2, fields: ['Front', 'Back'] },
  'Basic (optional reversed card)': { kind: 3, templates: 2, fields: ['Front', 'Back', 'Add Reverse'] },
  'Basic (type in the answer)': { kind: 4, templates: 1, fields: ['Front', 'Back'] },
  Cloze: { kind: 5, templates: 1, fields: ['Text', 'Back Extra'] },
  'Image Occlusion': {
    kind: 6,
    templates: 1,
    fields: ['Occlusion', 'Image', 'Header', 'Back Extra', 'Comments'],
  },
};
export type StockName = keyof typeof STOCK;
export const STOCK_NAMES = Object.keys(STOCK) as StockName[];

export function findStockName(name: string): StockName | undefined {
  return findName(name, STOCK_NAMES) as StockName | undefined;
}

/** The types that play a stock type's role. */
export function typesInRole(name: StockName, types: readonly NoteType[]): NoteType[] {
  const stock = STOCK[name];
  const fitting = types.filter(
    (type) =>
      (type.stockKind === undefined ? looksLike(name, type) : type.stockKind === stock.kind) &&
      type.fields.length === stock.fields.length &&
      type.templates.length === stock.templates,
  );
  // Any home-made type with two fields claims to be Basic, so prefer those that look it.
  const untouched = fitting.filter((type) => looksLike(name, type));
  return untouched.length > 0 ? untouched : fitting;
}

export function standingFor(name: StockName, type: NoteType): NoteType {
  const fields = STOCK[name].fields.map((english, role): [string, string] => {
    const tagged = type.fieldTags?.indexOf(role) ?? -1;
    return [english, type.fields[tagged === -1 ? role : tagged] ?? english];
  });
  return { ...type, standsFor: { name, fields: Object.fromEntries(fields) } };
}

/** Judged by the first card's front, which is all there is to go by in an old collection. */
function looksLike(name: StockName, type: NoteType): boolean {
  const front = type.templates[0]?.front.trim() ?? '';
  if (name === 'Image Occlusion') return front.includes('image-occlusion');
  if (name === 'Basic (type in the answer)') return front.includes('{{type:');
  return front === (name === 'Cloze' ? `{{cloze:${type.fields[0]}}}` : `{{${type.fields[0]}}}`);
}
