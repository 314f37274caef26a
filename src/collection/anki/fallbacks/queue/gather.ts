import { QUEUE } from '../../../actions/cards';
import type { DeckCounts } from '../../../deck-counts';
import { subtree } from '../../../decks';
import { Limits } from './limits';
import type { StudyOptions } from './options';
import { byDueDay, byPosition, type Candidate, type Gathered } from './order';

/**
 * Picks today's cards as Anki's scheduler does. The counts of its deck list stand in for the daily limits,
 * which the add-on does not give: they already allow for overrides and for what was studied today.
 */
export function gather(
  candidates: Candidate[],
  tree: DeckCounts[],
  options: Map<number, StudyOptions>,
): Gathered {
  const decks = tree.map(({ deck }) => deck);
  const places = new Map(decks.map(({ id }, index) => [id, index]));
  const placeOf = (card: Candidate): number => places.get(card.deckId) ?? 0;
  const inQueue = (...queues: number[]): Candidate[] =>
    candidates.filter((card) => queues.includes(card.queue) && places.has(card.deckId));

  const metNotes = new Map<number, StudyOptions[]>();
  /** Notes the card, and gives the options of its siblings that came before it. */
  const meet = (card: Candidate): StudyOptions[] => {
    const earlier = metNotes.get(card.note) ?? [];
    const own = options.get(card.deckId);
    metNotes.set(card.note, own ? [...earlier, own] : earlier);
    return earlier;
  };
  const pick = (
    cards: Candidate[],
    kind: keyof StudyOptions['buries'],
    limitOf: (deck: DeckCounts) => number,
  ): Candidate[] => {
    const limits = new Limits(tree, limitOf);
    const isBuried = (card: Candidate): boolean => meet(card).some(({ buries }) => buries[kind]);
    return cards.filter(
      (card) => limits.roomIn(card.deckId) > 0 && !isBuried(card) && limits.take(card.deckId),
    );
  };

  const timed = inQueue(QUEUE.learning, QUEUE.preview).sort((a, b) => a.due - b.due);
  timed.forEach(meet);
  const dayLearningLimit = ({ deck, learning }: DeckCounts): number => {
    const within = new Set(subtree(deck, decks).map(({ id }) => id));
    return learning - timed.filter((card) => within.has(card.deckId)).length;
  };
  const newByDeck = inQueue(QUEUE.new).sort((a, b) => placeOf(a) - placeOf(b) || byPosition(a, b));
  return {
    timed,
    dayLearning: pick(inQueue(QUEUE.dayLearning).sort(byDueDay), 'dayLearning', dayLearningLimit),
    reviews: pick(inQueue(QUEUE.review).sort(byDueDay), 'reviews', (deck) => deck.review),
    newCards: pick(newByDeck, 'newCards', (deck) => deck.new),
  };
}
