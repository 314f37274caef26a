import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../../anki/actions/cards';
import { AnkiClient } from '../../../anki/client/anki-client';
import { type DeckCounts, deckCounts } from '../../../anki/deck-counts';
import { type Deck, parentName, subtree } from '../../../anki/decks';
import { needsEyesOrEars } from '../../../content/text';
import { DecksService } from '../../decks/decks.service';
import { CardsService } from '../../cards/cards.service';
import { type DeckQueue, RebuilderService } from './rebuilder.service';
import { type Kind, type Lineup, type QueueEntry, Sitting } from './sitting';

const CARDS_PER_LOOK = 50;

export interface NextRequest {
  deckName?: string;
  skip?: number[];
  textOnly?: boolean;
}

export interface Outlook {
  remaining: Record<Kind, number>;
  order: 'exact' | 'approximate';
}

/** Today's cards in the order that Anki would show them. Looking changes nothing. */
@Injectable()
export class QueueService {
  private readonly sittings = new Map<number, Sitting>();

  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly cards: CardsService,
    private readonly rebuilder: RebuilderService,
  ) {}

  async next({ deckName, skip, textOnly }: NextRequest): Promise<Outlook & { card: CardInfo | null }> {
    const passedOver = new Set(skip);
    const isWanted = ({ id }: QueueEntry): boolean => !passedOver.has(id);
    for (;;) {
      const { ids, ...outlook } = await this.upcoming(deckName, 1, isWanted);
      const card = await this.firstUsable(ids, textOnly);
      if (card || ids.length === 0) return { card, ...outlook };
      for (const id of ids) passedOver.add(id);
    }
  }

  /**
   * The wanted cards from the start of the queue: at least `count`, if there are that many.
   * Anki has no queue across decks, so with no deck named the top-level decks follow one another.
   */
  async upcoming(
    deckName: string | undefined,
    count: number,
    isWanted: (entry: QueueEntry) => boolean,
  ): Promise<Outlook & { ids: number[] }> {
    const [decks, hasQueue] = await Promise.all([
      this.decks.tree(deckName),
      this.anki.supports('studyQueue'),
    ]);
    const counts = await deckCounts(this.anki, decks);
    const ready: QueueEntry[] = [];
    const early: Lineup['early'] = [];
    const outlook: Outlook = { remaining: { new: 0, learning: 0, review: 0 }, order: 'exact' };

    for (const root of rootsWithWork(counts)) {
      if (ready.length >= count) {
        for (const kind of ['new', 'learning', 'review'] as const) outlook.remaining[kind] += root[kind];
        continue;
      }
      const queue = hasQueue ? await this.ankisQueue(root.deck) : await this.rebuild(root, counts);
      if (!queue.isExact) outlook.order = 'approximate';
      outlook.remaining.learning += queue.timed.length;
      for (const { kind } of queue.main) outlook.remaining[kind]++;

      const lineup = this.sittingIn(root.deck).lineUp(queue, Date.now());
      for (const entry of lineup.ready.filter(isWanted)) ready.push(entry);
      early.push(...lineup.early.filter(({ id }) => isWanted({ id, kind: 'learning' })));
    }
    // Cards come early only once every deck has been through.
    const last = ready.length < count ? early.sort((a, b) => a.showAt - b.showAt) : [];
    return { ids: [...ready, ...last].map(({ id }) => id), ...outlook };
  }

  private async ankisQueue(deck: Deck): Promise<DeckQueue> {
    return { ...(await this.anki.call('studyQueue', { deckId: deck.id })), isExact: true };
  }

  private rebuild(root: DeckCounts, counts: DeckCounts[]): Promise<DeckQueue> {
    const within = subtree(
      root.deck,
      counts.map(({ deck }) => deck),
    );
    return this.rebuilder.rebuild(
      root,
      counts.filter(({ deck }) => within.includes(deck)),
    );
  }

  private sittingIn({ id }: Deck): Sitting {
    const sitting = this.sittings.get(id) ?? new Sitting();
    this.sittings.set(id, sitting);
    return sitting;
  }

  private async firstUsable(ids: number[], textOnly = false): Promise<CardInfo | null> {
    // The first card usually does, so it is read alone.
    for (let start = 0, end = 1; start < ids.length; start = end, end += CARDS_PER_LOOK) {
      const cards = await this.cards.find(ids.slice(start, end));
      const usable = cards.find((card) => !textOnly || !needsEyesOrEars(card));
      if (usable) return usable;
    }
    return null;
  }
}

function rootsWithWork(counts: DeckCounts[]): DeckCounts[] {
  const names = new Set<string | undefined>(counts.map(({ deck }) => deck.name));
  return counts.filter(
    (each) => !names.has(parentName(each.deck.name)) && each.new + each.learning + each.review > 0,
  );
}
