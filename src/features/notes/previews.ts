import type { NoteType } from '../../collection';
import type { RenderedCard } from '../../content/reviewer';
import type { NoteContent } from '../../content/template';
import { cardsOfNote } from '../../formats/parsing/cards';
import { Patience } from '../../formats/parsing/parse';
import { shortened } from '../../toolkit';
import { TooIntricateError } from '../../watchdog';
import { type CardReader, FEW_CARDS_MS, isDoubtful } from '../card-text';

const MAX_PREVIEW_CHARACTERS = 2000;
const NO_PREVIEW = '[too intricate to preview]';

export interface CardPreview {
  front: string;
  back: string;
  /** Its scripts were not run. */
  scripted?: boolean;
}

/** Each note's cards as they would read. */
export async function previewsOf(
  reader: CardReader,
  type: NoteType,
  notes: NoteContent[],
): Promise<CardPreview[][]> {
  const previews = notes.map((): CardPreview[] => []);
  const cards: (RenderedCard & { index: number })[] = [];
  const patience = new Patience();
  for (const [index, note] of notes.entries()) {
    try {
      for (const card of await cardsOfNote(type, note, patience)) cards.push({ ...card, index });
    } catch (error) {
      if (!(error instanceof TooIntricateError)) throw error;
      previews[index] = [{ front: NO_PREVIEW, back: NO_PREVIEW }];
    }
  }
  for (const { card, ...read } of await reader.readAll(cards, {
    withAnswer: true,
    browserMs: FEW_CARDS_MS,
  })) {
    const scripted = isDoubtful(read) || undefined;
    previews[card.index]?.push({
      front: shorten(read.front.text),
      back: shorten(read.back?.text ?? ''),
      scripted,
    });
  }
  return previews;
}

function shorten(text: string): string {
  return shortened(text, MAX_PREVIEW_CHARACTERS, '… (cut in this preview only)');
}
