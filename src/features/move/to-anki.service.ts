import { Injectable } from '@nestjs/common';
import { difference } from 'es-toolkit';
import { AnkiClient, DEFAULT_DECK_ID, eachNoteOfTypes, fieldsOf, lookUpNotes, sameName } from '../../anki';
import type { CardValues, NoteType } from '../../anki';
import { messageOf } from '../../errors';
import type { Change } from '../../journal';
import { cardMarks, schedules } from '../cards';
import { DecksService } from '../decks';
import { NoteTypesService } from '../note-types';
import { addedNote, KnownNotes, NoteSender, recordCopiedReviews } from '../notes';
import { CardStore, scheduleOf, storeCards, type WholeCard } from '../store';
import { type AnkiCard, AnkiCards, areTwins } from './anki-cards.service';
import { fromAnkiLog, missingFrom, standingOf } from './histories';
import {
  CHUNK,
  IN_FILTERED_DECK,
  KEPT_ITS_SCHEDULE,
  ONLY_COUNTED,
  readsTheSame,
  studiedApart,
  SUSPENDED,
  Tally,
  textKey,
} from './move';
import type { MoveRequest } from './move';
import { toAnkiValues } from './schedules';
import { htmlOf } from './sides';

interface Run extends MoveRequest {
  tally: Tally;
  basic: NoteType;
  defaultDeck: string;
  today: number | null;
  rollover: number;
  /** The first card of each note of that type. */
  inAnki: KnownNotes<number>;
  /** The store's cards that this run has taken up. */
  taken: KnownNotes<number>;
  /** The store's suspended cards, as each is that has moved. */
  left: KnownNotes<number>;
}

interface CardTransfer {
  source: WholeCard;
  twin?: AnkiCard;
  /** The twin has later reviews, so its schedule stays. */
  isAhead?: boolean;
}

/** Each step may be repeated, so the next run completes one that was cut short. */
@Injectable()
export class ToAnki {
  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: AnkiCards,
    private readonly store: CardStore,
    private readonly decks: DecksService,
    private readonly noteTypes: NoteTypesService,
    private readonly sender: NoteSender,
  ) {}

  async move(request: MoveRequest): Promise<Tally> {
    const stored = await this.store.find({ q: request.query }, { limit: Number.MAX_SAFE_INTEGER });
    if (request.deckName) await this.decks.findHome(request.deckName);
    const run: Run = {
      ...request,
      tally: new Tally(),
      basic: await this.noteTypes.get('Basic'),
      defaultDeck: (await this.decks.all()).find(({ id }) => id === DEFAULT_DECK_ID)?.name ?? 'Default',
      today: await this.anki.call('dayNumber'),
      rollover: await this.anki.call('rolloverHour'),
      inAnki: new KnownNotes(),
      taken: new KnownNotes(),
      left: new KnownNotes(),
    };
    for (const card of stored) if (card.suspended) run.left.add(htmlOf(card), card.card_id);
    for await (const note of eachNoteOfTypes(this.anki, [run.basic.id]))
      run.inAnki.add(fieldsOf(note), note.cards[0] ?? 0);

    const active = stored
      .filter((card) => !card.suspended)
      .map((card) => card.card_id)
      .reverse();
    run.tally.remaining = await run.pace.inSteps(active, CHUNK, async (ids) => {
      const plans = await this.plan(await this.store.get(ids), run);
      const moved = run.change && plans.length > 0 ? await this.carryOut(plans, run, run.change) : plans;
      for (const plan of moved) run.tally.move(lossesOf(plan, run.deckName));
    });
    for (const card of stored) if (card.suspended) run.tally.skip(card.card_id, SUSPENDED);
    return run.tally;
  }

  private async plan(sources: WholeCard[], run: Run): Promise<CardTransfer[]> {
    const sameText = (source: WholeCard): number => run.inAnki.withAllFields(htmlOf(source)) ?? 0;
    const found = await this.cards.read(
      sources.flatMap((source) => [source.card_id, sameText(source)]).filter(Boolean),
    );
    const plans = sources.flatMap((source): CardTransfer[] => {
      const sameId = found.get(source.card_id);
      const twin = sameId && areTwins(sameId, source) ? sameId : found.get(sameText(source));
      // A twin that only its text points to may be the copy of a card that moved earlier.
      const earlier = twin && twin !== sameId ? run.left.withAllFields(htmlOf(source)) : undefined;
      const reason = reasonToStay(source, twin, run.taken.withAllFields(htmlOf(source)) ?? earlier);
      if (reason) {
        run.tally.skip(source.card_id, reason);
        return [];
      }
      run.taken.add(htmlOf(source), source.card_id);
      return [{ source, twin, isAhead: twin && standingOf(twin, source) === 'ahead' }];
    });

    const rescheduled = plans.flatMap((plan): [CardTransfer, AnkiCard][] =>
      plan.twin && !plan.isAhead ? [[plan, plan.twin]] : [],
    );
    const cards = newValues(rescheduled, run);
    const refusals = cards.length > 0 ? await this.anki.call('scheduleRefusals', { cards }) : [];
    return plans.filter(({ source, twin }) => {
      const refusal = refusals[cards.findIndex(({ id }) => id === twin?.cardId)];
      if (refusal) run.tally.skip(source.card_id, refusal);
      return !refusal;
    });
  }

  /** Gives the plans that succeeded. */
  private async carryOut(plans: CardTransfer[], run: Run, change: Change): Promise<CardTransfer[]> {
    const twins = plans.flatMap(({ twin }) => twin?.cardId ?? []);
    const sources = plans.map(({ source }) => source.card_id);
    await change.touch([...schedules.of(twins), ...cardMarks.of(twins), ...storeCards.of(sources)]);

    const copies = await this.addCopies(plans, run, change);
    if (twins.length > 0) await this.anki.call('unsuspend', { cards: twins });
    const wanted = [...copies].filter(([plan]) => !plan.isAhead);
    const { behind, refused } = await this.anki.lookAndWrite(
      () => this.notRatedSince(wanted),
      async (behind) => ({ behind, refused: await this.schedule(behind, run) }),
    );
    refused.push(...difference(wanted, behind).map(([, copy]) => copy.cardId));
    change.added(
      behind.flatMap(([{ source, twin }, { note }]) =>
        twin ? [] : addedNote(note, { fields: htmlOf(source), reviews: source.reviews.length }),
      ),
    );
    await Promise.all(behind.map(([{ source }, copy]) => this.cards.completeLog(copy, source.reviews)));
    const cards = behind.flatMap(([{ source, twin }, copy]) =>
      !twin && source.reviews.length > 0 ? copy.cardId : [],
    );
    // The log may move a review within its second.
    if (cards.length > 0) await recordCopiedReviews(this.anki, { cards, until: Date.now() + 1000 }, change);

    const after = await this.cards.read([...copies.values()].map((copy) => copy.cardId));
    const confirmed = [...copies].flatMap(([plan, { cardId }]) => {
      const copy = refused.includes(cardId) ? undefined : after.get(cardId);
      if (copy && !copy.isSuspended && missingFrom(copy.reviews, plan.source.reviews).length === 0)
        return [plan];
      run.tally.skip(
        plan.source.card_id,
        `Its copy, Anki's card ${cardId}, is not complete. Run this again.`,
      );
      return [];
    });
    await this.store.setSuspended(
      confirmed.map(({ source }) => source.card_id),
      true,
    );
    return confirmed;
  }

  /** Each plan's card in Anki: its twin, or a new one. */
  private async addCopies(
    plans: CardTransfer[],
    run: Run,
    change: Change,
  ): Promise<Map<CardTransfer, AnkiCard>> {
    const deckOf = ({ source }: CardTransfer): string =>
      run.deckName ?? (source.deck === 'default' ? run.defaultDeck : source.deck);
    const fresh = plans.filter(({ twin }) => !twin);
    const decks = new Map(fresh.map((plan) => [deckOf(plan), '']));
    for (const name of decks.keys()) {
      decks.set(name, ((await this.decks.findHome(name)) ?? (await this.decks.create(name, change))).name);
    }

    const notes = fresh.map((plan) => ({
      deckName: decks.get(deckOf(plan)) ?? '',
      modelName: run.basic.name,
      fields: Object.fromEntries(run.basic.fields.map((name, at) => [name, htmlOf(plan.source)[at] ?? ''])),
      options: { allowDuplicate: true },
    }));
    const clock = { now: new Date(), today: 0, rollover: run.rollover };
    const values = fresh.map(({ source }) => toAnkiValues(source, { lapses: 0, factor: 0 }, clock));
    const send = await this.sender.prepare({ notes, schedules: values }, change);
    const sent = await send();
    const { found: added } = await lookUpNotes(
      this.anki,
      sent.flatMap(({ noteId }) => noteId ?? []),
    );
    const cards = [...(await this.cards.read(added.flatMap((note) => note.cards.slice(0, 1)))).values()];
    const copies = new Map<CardTransfer, AnkiCard>();
    for (const plan of plans) {
      const outcome = sent[fresh.indexOf(plan)];
      const copy = plan.twin ?? cards.find((card) => card.note === outcome?.noteId);
      if (copy) copies.set(plan, copy);
      else
        run.tally.skip(
          plan.source.card_id,
          outcome?.error ?? 'Its copy was deleted at once. Run this again.',
        );
    }
    return copies;
  }

  private async notRatedSince(copies: [CardTransfer, AnkiCard][]): Promise<[CardTransfer, AnkiCard][]> {
    const cards = copies.map(([, copy]) => copy.cardId);
    const log = await this.anki.call('getReviewsOfCards', { cards });
    return copies.filter(
      ([{ twin }, { cardId }]) => fromAnkiLog(log[cardId]).length === (twin?.reviews.length ?? 0),
    );
  }

  /** Gives the cards that Anki would not change. */
  private async schedule(copies: [CardTransfer, AnkiCard][], run: Run): Promise<number[]> {
    const cards = newValues(copies, run);
    const taken = await this.anki.call('setSchedules', { cards });
    const refused = cards.flatMap(({ id }, i) => (taken[i] ? [] : [id]));
    if (run.today !== null) return refused;
    // Today's number shows only once the collection has a review card, which it may have now.
    run.today = await this.anki.call('dayNumber');
    return run.today === null ? refused : this.schedule(copies, run);
  }
}

/** For each copy whose source has been studied. */
function newValues(copies: [CardTransfer, AnkiCard][], run: Run): { id: number; values: CardValues }[] {
  const clock = { now: new Date(), today: run.today ?? 0, rollover: run.rollover };
  return copies.flatMap(([{ source }, copy]) => {
    const values = toAnkiValues(source, copy, clock);
    return values ? [{ id: copy.cardId, values }] : [];
  });
}

function reasonToStay(source: WholeCard, twin?: AnkiCard, repeats?: number): string | undefined {
  try {
    scheduleOf(source);
  } catch (error) {
    return messageOf(error);
  }
  if (repeats !== undefined) return readsTheSame(`card ${repeats}`);
  if (twin?.isLent) return IN_FILTERED_DECK;
  return twin && standingOf(twin, source) === 'apart'
    ? studiedApart(`Anki's card ${twin.cardId}`)
    : undefined;
}

function lossesOf(
  { source, twin, isAhead }: CardTransfer,
  deckName?: string,
): (string | false | undefined)[] {
  return [
    isAhead && KEPT_ITS_SCHEDULE,
    source.reps > source.reviews.length && ONLY_COUNTED,
    twin &&
      textKey(twin.front, twin.back) !== textKey(source.front, source.back) &&
      "The store's wording: the card was already in Anki, and its note is unchanged.",
    twin &&
      deckName &&
      !sameName(twin.deckName, deckName) &&
      'The new deck: the card was already in Anki, and stays in its own.',
  ];
}
