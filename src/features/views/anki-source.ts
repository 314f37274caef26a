import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { deckCounts } from '../../anki/deck-counts';
import { DEFAULT_DECK_ID, isTopLevel, subtree } from '../../anki/decks';
import { Settings } from '../../config/settings';
import { ConfigError, UnavailableError } from '../../errors';
import { DecksService } from '../decks/decks.service';
import { Journal } from '../history/journal';
import { CardMediaService } from '../review/card-media.service';
import { CardStateService } from '../cards/card-state.service';
import { CardsService } from '../cards/cards.service';
import { QueueService } from '../review/queue/queue.service';
import { RatingService } from '../review/rating.service';
import { answerSide, questionSide } from './anki-side';
import type { DeckChoice, Replies, RequestFor } from './protocol';
import type { CardSource } from './source';

@Injectable()
export class AnkiSource implements CardSource {
  constructor(
    private readonly anki: AnkiClient,
    private readonly deckList: DecksService,
    private readonly queue: QueueService,
    private readonly cards: CardsService,
    private readonly media: CardMediaService,
    private readonly rating: RatingService,
    private readonly state: CardStateService,
    private readonly journal: Journal,
    private readonly settings: Settings,
  ) {}

  /** Every deck that Anki's own list shows, after a choice of them all. */
  async decks(): Promise<DeckChoice[]> {
    const decks = await this.deckList.all();
    const counts = (await deckCounts(this.anki, decks)).filter(
      ({ deck, ownCards }) => deck.id !== DEFAULT_DECK_ID || ownCards > 0 || subtree(deck, decks).length > 1,
    );
    const choices = counts.map(({ deck, new: fresh, learning, review }): DeckChoice => ({
      scope: { source: 'anki', deck_name: deck.name },
      remaining: { new: fresh, learning, review },
    }));

    const roots = counts.filter(({ deck }) => isTopLevel(deck));
    if (roots.length < 2) return choices;
    const sum = (kind: 'new' | 'learning' | 'review'): number =>
      roots.reduce((total, root) => total + root[kind], 0);
    const remaining = { new: sum('new'), learning: sum('learning'), review: sum('review') };
    return [{ scope: { source: 'anki' }, remaining }, ...choices];
  }

  async next({ deck_name, skip, first }: RequestFor<'next'>): Promise<Replies['next']> {
    const { card: queued, remaining } = await this.queue.next({ deckName: deck_name, skip });
    const card = first === undefined ? queued : ((await this.cards.find([first]))[0] ?? queued);
    if (!card) return { question: null, remaining };

    const side = questionSide(card, await this.media.sounds(card));
    this.rating.markShown(card.cardId);
    const flag = this.settings.readOnly ? undefined : (card.flags ?? 0);
    return { question: { id: card.cardId, deck: card.deckName, reps: card.reps, flag, side }, remaining };
  }

  async answer({ card: id, typed }: RequestFor<'answer'>): Promise<Replies['answer']> {
    const card = await this.cards.get(id);
    const side = answerSide(card, await this.media.sounds(card), typed);
    return { side, intervals: Object.values((await this.cards.nextIntervals(card)) ?? {}) };
  }

  async rate({ card, reps, grade }: RequestFor<'rate'>): Promise<Replies['rate']> {
    if ((await this.cards.get(card)).reps !== reps) return { recorded: false };
    const { changeId } = await this.rating.rate(card, grade);
    return { recorded: true, changeId };
  }

  async suspend({ card, suspended }: RequestFor<'suspend'>): Promise<void> {
    const summary = `${suspended ? 'Suspended' : 'Unsuspended'} card ${card}`;
    const plan = { summary, touches: { cardMarks: [card] }, optional: true };
    const { success, message } = await this.journal.record(plan, () =>
      this.state.setSuspended([card], suspended),
    );
    if (!success) throw new UnavailableError(message);
  }

  async flag({ card, flag }: RequestFor<'flag'>): Promise<void> {
    if (this.settings.readOnly) {
      throw new ConfigError('The flag was not set: the server runs with --read-only (READ_ONLY).');
    }
    const plan = { summary: `Set the flag of card ${card} to ${flag}`, touches: { cardMarks: [card] } };
    const { failed } = await this.journal.record(plan, () => this.state.setFlag([card], flag));
    if (failed.length > 0) throw new UnavailableError(`Anki did not set the flag on card ${card}.`);
  }
}
