import { Injectable } from '@nestjs/common';
import { allOf, AnkiClient, lookIfLost } from '../../anki';
import { isEmptyCard, PLAY_MARKER } from '../../content/reviewer';
import { InputError } from '../../errors';
import { isSameState, type Touch } from '../../journal';
import { cardMarks } from '../cards';
import { buildCard, CardStore, scheduleOf, stateOf, storeCards, type WholeCard } from '../store';
import { type AnkiCard, AnkiCards, areTwins } from './anki-cards.service';
import { missingFrom, standingOf } from './histories';
import { CHUNK, IN_FILTERED_DECK, KEPT_ITS_SCHEDULE, studiedApart, SUSPENDED, Tally, textKey } from './move';
import { ESTIMATED_MEMORY, type MoveRequest, NO_PLACE, readsTheSame, UNRUN_SCRIPTS } from './move';
import { estimateMemory, isDueByDay, isNew, type Memory, toStoreSchedule } from './schedules';

/** The browser takes a few seconds over this many. */
const SCRIPTED_PER_CHUNK = 15;

interface Run extends MoveRequest {
  tally: Tally;
  today?: number;
  rollover: number;
  memories: Map<number, Memory>;
  /** The store's card ids, by `textKey`. */
  idsByText: Map<string, number>;
  /** The store's cards that this run has taken up. */
  taken: Set<number>;
  /** The ids of all Anki's cards. A card that moves to the store keeps its id. */
  inAnki: Set<number>;
}

interface CardTransfer {
  source: AnkiCard;
  copy: WholeCard;
  /** The store's card that the copy replaces. */
  twin?: WholeCard;
  losses: (string | false)[];
}

@Injectable()
export class ToStore {
  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: AnkiCards,
    private readonly store: CardStore,
  ) {}

  async move(request: MoveRequest): Promise<Tally> {
    const [active, suspended, everyCard, stored] = await Promise.all([
      this.anki.call('findCards', { query: allOf(request.query, '-is:suspended') }),
      this.anki.call('findCards', { query: allOf(request.query, 'is:suspended') }),
      this.anki.call('findCards', { query: allOf() }),
      this.store.find({}, { limit: Number.MAX_SAFE_INTEGER }),
    ]);
    const run: Run = {
      ...request,
      tally: new Tally(),
      taken: new Set(),
      inAnki: new Set(everyCard),
      today: (await this.anki.call('dayNumber')) ?? undefined,
      rollover: await this.anki.call('rolloverHour'),
      memories: await this.cards.memories(active),
      idsByText: new Map(stored.map((card) => [textKey(card.front, card.back), card.card_id])),
    };
    active.sort((a, b) => a - b);
    run.tally.remaining = await run.pace.inSteps(active, CHUNK, (chunk) => this.moveChunk(chunk, run));
    for (const id of suspended) run.tally.skip(id, SUSPENDED);
    return run.tally;
  }

  /** Gives how many of the cards it got to. */
  private async moveChunk(ids: number[], run: Run): Promise<number> {
    const plans: CardTransfer[] = [];
    const sources = await this.cards.read(ids, SCRIPTED_PER_CHUNK);
    for (const source of sources.values()) {
      try {
        const plan = await this.plan(source, run);
        run.taken.add(plan.copy.card_id);
        run.idsByText.set(textKey(source.front, source.back), plan.copy.card_id);
        plans.push(plan);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        run.tally.skip(source.cardId, error.message);
      }
    }

    if (run.change && plans.length > 0) {
      const cards = plans.map(({ source }) => source.cardId);
      await run.change.touch([...cardMarks.of(cards), ...plans.map(placeInStore)]);
      // A write that returns has been committed, so no card is suspended without its copy.
      for (const { copy } of plans) await this.store.put(copy);
      const areSuspended = async (): Promise<boolean> =>
        (await this.anki.call('areSuspended', { cards })).every(Boolean);
      await lookIfLost(this.anki.call('suspend', { cards }), areSuspended);
    }
    for (const { losses } of plans) run.tally.move(losses);
    return ids.findLastIndex((id) => sources.has(id)) + 1 || ids.length;
  }

  /** Throws an `InputError` with the reason why the card stays. */
  private async plan(source: AnkiCard, run: Run): Promise<CardTransfer> {
    refuseUnfit(source, run.today);
    const twin = await this.twinOf(source, run);
    const same = twin?.card_id ?? run.idsByText.get(textKey(source.front, source.back));
    if (same && run.taken.has(same)) throw new InputError(readsTheSame(`the store's card ${same}`));
    const standing = twin ? standingOf(twin, source) : 'behind';
    if (standing === 'apart') throw new InputError(studiedApart(`The store's card ${twin?.card_id}`));
    const isReworded = !!twin && textKey(twin.front, twin.back) !== textKey(source.front, source.back);
    if (twin && standing === 'ahead') {
      const losses = [
        KEPT_ITS_SCHEDULE,
        isReworded && "Anki's wording: the card was already in the store, and its text is unchanged.",
        (run.deckName ?? twin.deck) !== twin.deck &&
          'The new deck: the card was already in the store, and stays in its own.',
      ];
      return { source, twin, copy: { ...twin, suspended: 0 }, losses };
    }

    const now = new Date();
    const known = run.memories.get(source.cardId);
    const memory = isNew(source) ? undefined : (known ?? (await estimateMemory(source, source.reviews)));
    // The store's own rows say more than Anki's log does.
    const earlier = twin?.reviews ?? [];
    const copy = buildCard(
      {
        card_id: twin?.card_id ?? source.cardId,
        front: source.front,
        back: source.back,
        deck: run.deckName ?? twin?.deck ?? source.deckName,
        schedule: toStoreSchedule(source, source.reviews, memory, {
          now,
          today: run.today ?? 0,
          rollover: run.rollover,
        }),
        reps: source.reps,
        reviews: [...earlier, ...missingFrom(earlier, source.reviews)].sort(
          (a, b) => a.reviewed_at - b.reviewed_at,
        ),
      },
      now,
    );
    const losses = [
      NO_PLACE,
      source.isDoubtful && UNRUN_SCRIPTS,
      isReworded && "The store's wording: the card was already there, and now reads as it does in Anki.",
      !isNew(source) && !known && ESTIMATED_MEMORY,
    ];
    return { source, twin, copy: { ...copy, created: twin?.created ?? copy.created }, losses };
  }

  private async twinOf(source: AnkiCard, run: Run): Promise<WholeCard | undefined> {
    const sameText = run.idsByText.get(textKey(source.front, source.back));
    const candidates = await this.store.get([source.cardId, ...(sameText === undefined ? [] : [sameText])]);
    const byId = candidates.find((card) => areTwins(source, card));
    if (byId || candidates.length === 0) return byId;
    const byText = candidates.find((card) => card.card_id === sameText);
    if (!byText)
      throw new InputError("Another card in the store has this card's id. Add it with add_card instead.");
    if (isAnothers(byText, run)) throw new InputError(readsTheSame(`the store's card ${byText.card_id}`));
    return byText;
  }
}

function placeInStore({ copy, twin }: CardTransfer): Touch {
  const planned = twin ? stateOf(twin) : null;
  return { kind: storeCards.name, key: copy.card_id, isAsPlanned: (state) => isSameState(state, planned) };
}

/** Whether a store card is the copy of some other Anki card, or has a schedule that no reviews could vouch for. */
function isAnothers(card: WholeCard, run: Run): boolean {
  if (run.inAnki.has(card.card_id)) return true;
  return !card.suspended && card.reviews.length === 0 && scheduleOf(card).stability !== null;
}

function refuseUnfit(card: AnkiCard, today: number | undefined): void {
  const fields = Object.values(card.fields)
    .map((field) => field.value)
    .join('');
  const sides = card.question + card.answer;
  if (card.unreadable) throw new InputError(card.unreadable);
  if (card.hasPicture) throw new InputError('It needs a picture, and the store holds only text.');
  if (sides.search(PLAY_MARKER) >= 0 || /<(audio|video)\b/i.test(fields)) {
    throw new InputError('It needs sound, and the store holds only text.');
  }
  if (!card.front || !card.back || isEmptyCard(card)) throw new InputError('One of its sides shows no text.');
  if (card.isLent) throw new InputError(IN_FILTERED_DECK);
  if (today === undefined && isDueByDay(card))
    throw new InputError('It is buried, which hides its due date. Try tomorrow.');
}
