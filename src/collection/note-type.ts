import type { Model } from './actions/note-types';

export interface Template {
  name: string;
  front: string;
  back: string;
  /** The deck that gets its cards, whichever deck a note is added to. */
  deckId?: number;
}

export interface NoteType {
  id: number;
  name: string;
  isCloze: boolean;
  css: string;
  fields: string[];
  templates: Template[];
  /** Which stock type it descends from. Copies inherit this, and brand-new types claim to be Basic. */
  stockKind?: number;
  /** Each field's role, in cloze and occlusion types. */
  fieldTags?: (number | undefined)[];
  /** Set when it was asked for by an English stock name: that name, and its fields under their English names. */
  standsFor?: { name: string; fields: Record<string, string> };
}

export function fromModel({ id, name, type, css, flds, tmpls, originalStockKind }: Model): NoteType {
  return {
    ...{ id, name, css, isCloze: type === 1, stockKind: originalStockKind ?? undefined },
    fields: flds.map(({ name }) => name),
    fieldTags: flds.map(({ tag }) => tag ?? undefined),
    templates: tmpls.map(({ name, qfmt, afmt, did }) => ({
      name,
      front: qfmt,
      back: afmt,
      deckId: did ?? undefined,
    })),
  };
}
