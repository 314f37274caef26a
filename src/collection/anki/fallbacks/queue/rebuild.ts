import type { StudyQueue } from '../../../actions/scheduling';
import type { DeckCounts } from '../../../deck-counts';
import { parentName } from '../../../decks';
import { allOf, inDecks } from '../../../search';
import type { Anki, Fallbacks } from '../../actions/vocabulary';
import { Candidates } from './candidates';
import { gather } from './gather';
import { Limits } from './limits';
import { studyOptions, type StudyOptions } from './options';
import { arrange, type Candidate } from './order';

const NEW = 'is:new -is:suspended -is:buried';
// A filtered deck hides its cards' places from searches, so those are all read, with the learning cards.
const LEARNING_OR_FILTERED = `(is:due is:learn) or (deck:filtered (is:due or (${NEW})))`;
const REVIEWS = 'is:due -is:learn -deck:filtered';

/** Works out a deck's queue from reads alone, since asking desktop Anki for it would take over its window. */
export function queueRebuilder(): Fallbacks['studyQueue'] {
  let rebuilder: Rebuilder | undefined;
  return (anki, { root, tree }) => (rebuilder ??= new Rebuilder(anki)).rebuild(root, tree);
}

class Rebuilder {
  private readonly candidates: Candidates;

  constructor(private readonly anki: Anki) {
    this.candidates = new Candidates(anki);
  }

  /** `tree` is the deck followed by its subdecks. */
  async rebuild(root: DeckCounts, tree: DeckCounts[]): Promise<StudyQueue> {
    const decks = tree.map(({ deck }) => deck);
    const [options, ...found] = await Promise.all([
      this.optionsOf(tree.filter((deck) => deck === root || deck.ownCards > 0)),
      this.candidates.all(allOf(inDecks(decks), LEARNING_OR_FILTERED), decks),
      this.reviews(root, tree),
      this.newCards(tree),
    ]);
    const rootOptions = options.get(root.deck.id) ?? studyOptions(false);
    // With siblings held back, the deck list's counts are no longer those of the queue.
    const buriesAny = [...options.values()].some(({ buries }) => Object.values(buries).includes(true));
    const queue = arrange(gather(found.flat(), tree, options), rootOptions);
    return { ...queue, isExact: rootOptions.isKnownOrder && !buriesAny };
  }

  private async optionsOf(tree: DeckCounts[]): Promise<Map<number, StudyOptions>> {
    const entries = tree.map(async ({ deck }) => {
      const config = await this.anki.call('getDeckConfig', { deck: deck.name });
      return [deck.id, studyOptions(config)] as const;
    });
    return new Map(await Promise.all(entries));
  }

  private async reviews(root: DeckCounts, tree: DeckCounts[]): Promise<Candidate[]> {
    if (root.review === 0) return [];
    const decks = tree.map(({ deck }) => deck);
    const fillsQueue = (cards: Candidate[]): boolean => {
      const limits = new Limits(tree, (deck) => deck.review);
      return cards.filter((card) => limits.take(card.deckId)).length >= root.review;
    };
    const query = allOf(inDecks(decks), REVIEWS);
    return this.candidates.lowest({ query, property: 'due', count: root.review }, decks, fillsQueue);
  }

  /** Anki takes new cards deck by deck, so the decks after those that fill the limit are not searched. */
  private async newCards(tree: DeckCounts[]): Promise<Candidate[]> {
    const decks = tree.map(({ deck }) => deck);
    const parents = new Set(decks.map(({ name }) => parentName(name)));
    const limits = new Limits(tree, (deck) => deck.new);
    const searches: Promise<Candidate[]>[] = [];
    for (const { deck, ownCards } of tree) {
      const count = limits.roomIn(deck.id);
      if (count === 0 || ownCards === 0) continue;
      // A parent's count may be all its children's, so only a deck without any is sure to give that many.
      if (!parents.has(deck.name)) limits.take(deck.id, count);
      const query = allOf(inDecks([deck]), `${NEW} -deck:filtered`);
      const isEnough = (cards: Candidate[]): boolean => cards.length >= count;
      searches.push(this.candidates.lowest({ query, property: 'pos', count }, decks, isEnough));
    }
    return (await Promise.all(searches)).flat();
  }
}
