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
}

/** `missing` names the style sheets that the side asks for and `sheets` lacks. */
export function readPlainSide({ card, front, sheets }: SideRequest): { side: Side; missing: string[] } {
  const page = pageOf(card, front ? 'answer' : 'question', sheets);
  return { side: front ? backOf(card, page, front) : frontOf(card, page), missing: page.missing };
}

export function readPicture({ bytes, masks }: { bytes: Uint8Array; masks: Mask[] }): Promise<Picture> {
  return preparePicture(Buffer.from(bytes), masks);
}
