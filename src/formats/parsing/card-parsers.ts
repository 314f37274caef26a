import type { SheetFiles } from '../../content/css/cascade';
import type { Mask } from '../../content/occlusion';
import { type Picture, preparePicture } from '../../content/picture';
import type { RenderedCard } from '../../content/reviewer';
import { type CardDesign, type NoteContent, renderCards } from '../../content/template';
import { backOf, frontOf, pageOf, type Side } from '../../content/text';

export function renderNote({ design, note }: { design: CardDesign; note: NoteContent }): RenderedCard[] {
  return renderCards(design, note);
}

export interface SideRequest {
  card: RenderedCard;
  /** With the front, the back is read. */
  front?: Side;
  sheets: SheetFiles;
  /** Whether the style sheets that `sheets` lacks can still be fetched. */
  mayAsk?: boolean;
}

/** The side, or the names of the style sheets that it needs first. */
export function readPlainSide({ card, front, sheets, mayAsk }: SideRequest): Side | { missing: string[] } {
  const page = pageOf(card, front ? 'answer' : 'question', sheets);
  if (mayAsk && page.missing.length > 0) return { missing: page.missing };
  return front ? backOf(card, page, front) : frontOf(card, page);
}

export function readPicture({ bytes, masks }: { bytes: Uint8Array; masks: Mask[] }): Promise<Picture> {
  return preparePicture(Buffer.from(bytes), masks);
}
