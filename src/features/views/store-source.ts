import { Injectable } from '@nestjs/common';
import escapeHtml from 'escape-html';
import { DAY_MS } from '../../anki';
import { InputError, UnavailableError } from '../../errors';
import { type Plan, quote, suggest } from '../../toolkit';
import {
  type Card,
  CardStore,
  phaseOf,
  planGrade,
  planStoreSuspension,
  RATINGS,
  scheduleOf,
  StoreQueue,
} from '../store';
import { intervalLabel } from './interval-label';
import { inWords } from './next-due';
import { nextToPractise } from './practice';
import type { DeckChoice, Grade, Remaining, Replies, RequestFor, Scope, Side } from './protocol';
import type { CardSource, Unrated } from './source';

/** Anki's default: with nothing else to show, a card being learnt may come this much early. */
const LEARN_AHEAD_MS = 20 * 60_000;
const MAX_LEARNT_AHEAD = 500;
const END_OF_TIME = new Date('9999-01-01');
const DEFAULT_DECK = 'default';

@Injectable()
export class StoreSource implements CardSource {
  readonly place = CardStore;

  constructor(
    private readonly store: CardStore,
    private readonly queue: StoreQueue,
  ) {}

  /** Nothing while the store is empty, so that someone who uses only Anki never meets it. */
  async decks(): Promise<DeckChoice[]> {
    const { cards, problem } = await this.store.status();
    if (problem) throw new UnavailableError(problem);
    if (!cards) return [];

    const { decks } = await this.store.stats(undefined, new Date());
    const names = decks.length > 1 ? [undefined, ...decks] : [undefined];
    return Promise.all(
      names.map(async (deck_name) => {
        const scope = { source: 'store', deck_name } as const;
        return { scope, remaining: { due: (await this.upcoming(scope)).due } };
      }),
    );
  }

  async requireDeck(name: string): Promise<void> {
    const { decks } = await this.store.stats(undefined, new Date());
    if (decks.includes(name)) return;
    throw new InputError(`The built-in store has no deck ${quote(name)}. ${suggest(name, decks)}`);
  }

  async next(request: RequestFor<'next'>): Promise<Replies['next']> {
    const { first } = request;
    const { card: queued, remaining } = await this.choose(request);
    const card = first === undefined ? queued : ((await this.store.get([first]))[0] ?? queued);
    if (!card) return { question: null, remaining };

    const deck = card.deck === DEFAULT_DECK ? '' : card.deck;
    const side = sideOf(card.front, [card.front]);
    return { question: { id: card.card_id, deck, reps: card.reps, side }, remaining };
  }

  async choose(request: RequestFor<'next'>): Promise<{ card?: Card; remaining: Remaining }> {
    if (!request.practice) {
      const { card, due } = await this.upcoming(request, request.skip);
      return { card, remaining: { due } };
    }
    const cards = await this.store.ids({ deck: request.deck_name, q: request.q, dueBy: END_OF_TIME });
    const { id, remaining } = nextToPractise(cards, request);
    return { card: (await this.store.get(id === undefined ? [] : [id]))[0], remaining };
  }

  /** The first card that is not skipped, and how many the sitting has left, skipped ones included. */
  async upcoming({ deck_name: deck, q }: Scope, skip: number[] = []): Promise<{ card?: Card; due: number }> {
    const now = new Date();
    const [[queued], { due }, resting, passed] = await Promise.all([
      this.queue.cards({ deck, q, skip }, { limit: 1 }, now),
      this.queue.count({ deck, q }, now),
      this.queue.resting(now),
      this.store.count({ deck, q, dueBy: now }),
    ]);
    // As in Anki, a card whose learning step is over goes first. By due time it would wait behind a whole import.
    const [returning] = await this.store.find(
      { deck, q, skip: [...skip, ...resting], dueBy: now, reviewedAfter: new Date(now.getTime() - DAY_MS) },
      { limit: 1 },
    );
    const soon = await this.store.find(
      { deck, q, dueBy: new Date(now.getTime() + LEARN_AHEAD_MS) },
      { offset: passed, limit: MAX_LEARNT_AHEAD },
    );
    const learning = soon.filter((each) => phaseOf(scheduleOf(each)) !== 'review');
    const card =
      returning ??
      queued ??
      learning.find(({ card_id }) => !skip.includes(card_id) && !resting.includes(card_id));
    // With no card to show, siblings that have to wait are not left for this sitting.
    return { card, due: Math.min(due + learning.length, card ? Infinity : skip.length) };
  }

  async answer({ card: id }: RequestFor<'answer'>): Promise<Replies['answer']> {
    const card = await this.get(id);
    const seconds = await this.store.intervals(card, new Date());
    const intervals = RATINGS.map((rating) => intervalLabel(seconds[rating]));
    return { side: sideOf(card.back, [card.front, card.back]), intervals };
  }

  async nextDue({ deck_name: deck, q }: Scope): Promise<string | undefined> {
    const time = await this.queue.nextOffer({ deck, q }, new Date());
    return time === undefined ? undefined : inWords(time - Date.now());
  }

  async gradeAfter({ card: id, reps }: RequestFor<'rated'>): Promise<Grade | undefined> {
    const [card] = await this.store.get([id]);
    return card && card.reps > reps ? card.reviews.at(reps - card.reps)?.rating : undefined;
  }

  async planRating({ card: id, reps, grade }: RequestFor<'rate'>): Promise<Plan<object> | Unrated> {
    const [card] = await this.store.get([id]);
    if (!card) return 'deleted';
    if (card.reps !== reps) return 'rated';
    return card.suspended ? 'suspended' : planGrade(this.store, id, grade);
  }

  planSuspension({ card, suspended }: RequestFor<'suspend'>): Promise<Plan<object>> {
    return planStoreSuspension(this.store, card, suspended);
  }

  private async get(id: number): Promise<Card> {
    const [card] = await this.store.get([id]);
    if (!card) throw new InputError(`Card ${id} is no longer in the built-in store. Skip it.`);
    return card;
  }
}

/** The store's cards are text, never markup. */
function sideOf(text: string, shown: string[]): Side {
  const blocks = shown.map((part) => `<div dir="auto">${escapeHtml(part)}</div>`).join('<hr id="answer">');
  const surroundings = { html: {}, body: { class: 'card' }, qa: {} };
  return { html: `<div class="plain-text">${blocks}</div>`, text, pictures: [], surroundings, sounds: [] };
}
