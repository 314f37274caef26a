import { fingerprintOf } from '../../../content/similarity';
import { type Match, SimilarityIndex } from '../../../content/similarity-index';
import type { Terms } from '../../../content/similarity-terms';
import type { PlainCard, StoreDatabase } from '../tables';
import { sharingMostWords } from './search';

const SOUGHT_WORDS = { question: 6, answer: 2 };
const MAX_CANDIDATES = 50;

/** Other cards that ask the same. The database picks the candidates, since other programs may share it. */
export async function similarCards(
  database: StoreDatabase,
  card: Pick<PlainCard, 'front' | 'back'>,
  except: number[],
): Promise<Match[]> {
  const text = { question: card.front, answer: card.back };
  const print = fingerprintOf(text);
  const words = (['question', 'answer'] as const).flatMap((side) =>
    mostTelling(print[side]).slice(0, SOUGHT_WORDS[side]),
  );

  const index = new SimilarityIndex();
  for (const { card_id, front, back } of await sharingMostWords(
    database,
    words,
    MAX_CANDIDATES + except.length,
  )) {
    if (!except.includes(card_id)) index.set(card_id, { question: front, answer: back });
  }
  return index.find(text);
}

/** Names and numbers, then the longest words, which tend to be the rarest. */
function mostTelling({ words, specifics }: Terms): string[] {
  return [...new Set([...specifics, ...words.toSorted((a, b) => b.length - a.length)])];
}
