import type { NoteType } from '../../anki';
import { type NoteContent, renderCards } from '../../content/template';
import { shortened } from '../../toolkit';
import { type CardReader, FEW_CARDS_MS, isDoubtful } from '../reading';

const MAX_PREVIEW_CHARACTERS = 2000;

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
  const cards = notes.flatMap((note, index) => renderCards(type, note).map((card) => ({ ...card, index })));
  const previews = notes.map((): CardPreview[] => []);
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
