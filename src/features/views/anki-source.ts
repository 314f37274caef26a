import { Injectable } from '@nestjs/common';
import {
  allOf,
  AnkiClient,
  deckCounts,
  DEFAULT_DECK_ID,
  isTopLevel,
  QUEUE,
  subtree,
  todaysTotal,
} from '../../anki';
import type { CardInfo } from '../../anki';
import { isReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { hasHandlers } from '../../content/reviewer';
import { compareTyped, expectedAnswer } from '../../content/typed-answer';
import { InputError } from '../../errors';
import type { Plan } from '../../toolkit';
import { CardsService, planFlag, planSuspension } from '../cards';
import { DecksService } from '../decks';
import { NoteTypesService } from '../note-types';
import { CardReader, isScripted } from '../card-text';
import { CardMediaService, PracticeService, QueueService, RatingService, SaidService } from '../review';
import { answerSide, questionSide, scriptedHtml, scriptsOf } from './anki-side';
import { nextDueInAnki } from './next-due';
import { nextToPractise } from './practice';
import type { DeckChoice, Grade, Remaining, Replies, RequestFor, Scope } from './protocol';
import type { CardSource, Unrated } from './source';

@Injectable()
export class AnkiSource implements CardSource {
  readonly place = AnkiClient;

  constructor(
    private readonly anki: AnkiClient,
    private readonly deckList: DecksService,
    private readonly queue: QueueService,
    private readonly practice: PracticeService,
    private readonly cards: CardsService,
    private readonly noteTypes: NoteTypesService,
    private readonly reader: CardReader,
    private readonly media: CardMediaService,
    private readonly rating: RatingService,
    private readonly said: SaidService,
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
    return [{ scope: { source: 'anki' }, remaining: todaysTotal(roots) }, ...choices];
  }

  async next(request: RequestFor<'next'>): Promise<Replies['next']> {
    const { first } = request;
    const { card: queued, following, remaining } = await this.upcoming(request);
    const card = first === undefined ? queued : ((await this.cards.find([first]))[0] ?? queued);
    if (!card) return { question: null, remaining };

    const [{ front }, sounds, [type]] = await Promise.all([
      this.reader.read(card, { withAnswer: false }),
      this.media.sounds(card),
      isScripted(card) || hasHandlers(card) ? this.noteTypes.load([card.modelName]) : [],
    ]);
    this.queue.readAhead(card, following);
    this.rating.markShown(card.cardId);
    const question = {
      id: card.cardId,
      deck: card.deckName,
      reps: card.reps,
      flag: isReadOnly(this.settings) ? undefined : card.flags,
      side: questionSide(card, front, sounds),
      // A script that never ends would take the whole view with it.
      scripts: type && !front.doubt?.isCutOff ? scriptsOf(card, type) : undefined,
    };
    return { question, remaining };
  }

  async answer({ card: id, typed }: RequestFor<'answer'>): Promise<Replies['answer']> {
    const card = await this.get(id);
    const [{ front, back = front }, sounds, intervals, remark] = await Promise.all([
      this.reader.read(card, { withAnswer: true }),
      this.media.sounds(card),
      this.cards.nextIntervals(card),
      this.remarkOn(card, typed),
    ]);
    return { side: answerSide(card, back, sounds, typed), intervals: Object.values(intervals ?? {}), remark };
  }

  async scripted({ card: id, typed }: RequestFor<'scripted'>): Promise<Replies['scripted']> {
    const card = await this.get(id);
    const side = typed === undefined ? 'question' : 'answer';
    return { html: scriptedHtml(card, side, await this.media.sounds(card), typed) };
  }

  async nextDue({ deck_name, query }: Scope): Promise<string | undefined> {
    return nextDueInAnki(this.anki, allOf(await this.deckList.searchTerm(deck_name), query));
  }

  async gradeAfter({ card: id, reps }: RequestFor<'rated'>): Promise<Grade | undefined> {
    const [[card], logs] = await Promise.all([
      this.cards.find([id]),
      this.anki.call('getReviewsOfCards', { cards: [id] }),
    ]);
    if (!card || card.reps <= reps) return undefined;
    const ratings = (logs[id] ?? []).filter(({ ease }) => ease > 0).sort((a, b) => a.id - b.id);
    return ratings.at(reps - card.reps)?.ease as Grade | undefined;
  }

  async planRating({ card: id, reps, grade, said }: RequestFor<'rate'>): Promise<Plan<object> | Unrated> {
    const [card] = await this.cards.find([id]);
    if (!card) return 'deleted';
    if (card.reps !== reps) return 'rated';
    if (card.queue === QUEUE.suspended) return 'suspended';
    const isBuried = card.queue === QUEUE.buriedByHand || card.queue === QUEUE.buriedAsSibling;
    return isBuried ? 'buried' : this.rating.plan(id, grade, said);
  }

  planSuspension({ card, suspended }: RequestFor<'suspend'>): Promise<Plan<object>> {
    return planSuspension(this.anki, [card], suspended);
  }

  planFlag({ card, flag }: RequestFor<'flag'>): Promise<Plan<object>> {
    return planFlag(this.anki, [card], flag);
  }

  private async remarkOn(card: CardInfo, typed: string): Promise<string | undefined> {
    const expected = expectedAnswer(card);
    if (!typed || !expected || compareTyped(expected, typed).correct) return undefined;
    const earlier = await this.said.earlier(card, typed);
    return (
      earlier &&
      `You have given this answer ${earlier.times === 1 ? 'once' : `${earlier.times} times`} before.`
    );
  }

  private async upcoming(
    request: RequestFor<'next'>,
  ): Promise<{ card?: CardInfo | null; following?: number; remaining: Remaining }> {
    const choice = { deckName: request.deck_name, query: request.query, skip: request.skip };
    if (!request.practice) return this.queue.next(choice);
    const { id, remaining } = nextToPractise(await this.practice.cards(choice), request);
    return { card: (await this.cards.find(id ? [id] : []))[0], remaining };
  }

  private async get(id: number): Promise<CardInfo> {
    const [card] = await this.cards.find([id]);
    if (!card) throw new InputError('This card has been deleted in Anki. Skip it.');
    return card;
  }
}
