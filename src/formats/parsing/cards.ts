// A card's template and drawings, read within limits.
import { pick, sumBy } from 'es-toolkit';
import type { Mask } from '../../content/occlusion';
import { isSvg, type Picture, preparePicture } from '../../content/picture';
import type { RenderedCard } from '../../content/reviewer';
import type { CardDesign, NoteContent } from '../../content/template';
import { limitsOf, parse, type Patience } from './parse';
import { inThread } from './threads';

export const ADVICE = 'Simplify its fields, or the templates and styling of its note type.';
/** The masks of a real card have fewer, and are painted within a pause. */
const MAX_CORNERS_HERE = 2000;
/** So that a sitting with a drawing on each card starts one thread. */
const DRAWING_LINGER_MS = 120_000;

/** The cards that Anki would make of a note. */
export function cardsOfNote(
  design: CardDesign,
  note: NoteContent,
  patience?: Patience,
): Promise<RenderedCard[]> {
  const size = sumBy(Object.values(note.fields), (field) => field.length);
  return parse(
    'template',
    { design, note: pick(note, ['fields', 'tags', 'deckName']) },
    { what: 'The note', advice: ADVICE, size, patience },
  );
}

/** As `preparePicture`. A few lines of SVG, or of masks, can ask for hours of painting. */
export function fitPicture(bytes: Buffer, masks: Mask[]): Promise<Picture> {
  if (!isSvg(bytes) && sumBy(masks, ({ corners }) => corners.length) <= MAX_CORNERS_HERE)
    return preparePicture(bytes, masks);
  const limits = limitsOf({ what: 'it', advice: '', size: bytes.length });
  return inThread('picture', { bytes, masks }, { ...limits, lingerMs: DRAWING_LINGER_MS });
}
