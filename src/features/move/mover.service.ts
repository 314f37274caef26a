import { keyBy } from 'es-toolkit';
import { Injectable } from '@nestjs/common';
import { compact, countBy, groupBy, isEqual, memoize, sortBy } from 'es-toolkit';
import { allOf, CARD_TYPE, Collection, fieldsOf, isAnswer, lookUpNotes, sameName } from '../../collection';
import { DecksService } from '../decks';
import { comparable } from '../notes';
import { Arrivals } from './arrivals.service';
import { dayOffset, isDueByDay, type MovingCard, readCards, readMemories, standingOf } from './moving-cards';
import { NoteCopier, type NoteCopy } from './note-copier.service';
import type { Copied, Moved, MoveRequest, Run, Transfer } from './transfer';
import { Twins } from './twins';

const NOTES_AT_ONCE = 100;

const IN_FILTERED_DECK =
  'In Anki it is lent to a filtered deck, which hides its due date. Empty that deck first.';

/** Moves cards into this collection from the other. Each step may be repeated, so the next run completes one that was cut short. */
@Injectable()
export class Mover {
  /** The notes that a call which ran out of time has been through. */
  private unfinished?: { id: string; done: Set<number> };

  constructor(
    private readonly collection: Collection,
    private readonly decks: DecksService,
    private readonly copier: NoteCopier,
    private readonly arrivals: Arrivals,
  ) {}

  async move(request: MoveRequest): Promise<Moved> {
    const { from, query, deckName, pace, change } = request;
    if (deckName) await this.decks.findHome(deckName);
    const [cards, active, { offset }] = await Promise.all([
      from.call('cardFacts', { query: allOf(query) }),
      from.call('findNotes', { query: allOf(query, '-is:suspended') }).then((notes) => new Set(notes)),
      dayOffset(from),
    ]);
    const here = change?.in(this.collection.source);
    const run: Run = {
      ...{ ...request, offset, losses: [], twins: new Twins(from, this.collection) },
      outcome: { moved: 0, already: 0, remaining: 0, skipped: [], notCarried: [] },
      typeFor: memoize((name: string) => this.copier.typeFor(from, name, here)),
    };

    const id = JSON.stringify([query, deckName]);
    const done = change && this.unfinished?.id === id ? this.unfinished.done : new Set<number>();
    // New cards keep their order. A suspended one has most likely moved before, so those come last.
    const byNote = groupBy(cards, ({ note }) => note);
    const placeOf = (note: number): number => byNote[note]?.[0]?.position ?? 0;
    const notes = sortBy(
      Object.keys(byNote)
        .map(Number)
        .map((note) => ({ note })),
      [({ note }) => Number(!active.has(note)), ({ note }) => placeOf(note), 'note'],
    ).flatMap(({ note }) => (done.has(note) && !active.has(note) ? [] : note));
    const cardsOf = (some: number[]): number[] =>
      some.flatMap((note) => byNote[note] ?? []).map((card) => card.id);

    const left = await pace.inSteps(notes, NOTES_AT_ONCE, async (some) => {
      const planned = await this.plan(await readCards(from, cardsOf(some)), run);
      const moved =
        change && planned.length > 0 ? await this.arrivals.carryOut(planned, run, change) : planned;
      run.outcome.moved += moved.length;
      run.losses.push(...compact(moved.flatMap((transfer) => lossesOf(transfer, deckName))));
      for (const note of some) done.add(note);
    });
    if (change) this.unfinished = left > 0 ? { id, done } : undefined;
    const notCarried = Object.entries(countBy(run.losses, String)).map(([what, cards]) => ({ what, cards }));
    return { ...run.outcome, notCarried, remaining: cardsOf(notes.slice(notes.length - left)).length };
  }

  private async plan(cards: MovingCard[], run: Run): Promise<Transfer[]> {
    const { from, twins, outcome } = run;
    const { found: notes } = await lookUpNotes(
      from,
      cards.map(({ note }) => note),
    );
    const [byId, memories] = await Promise.all([twins.byId(cards), readMemories(from, cards)]);
    const drafts: { note: NoteCopy; alike: number[]; rival?: number }[] = [];
    for (const source of notes) {
      const isKnown = cards.every(({ note, cardId }) => note !== source.noteId || byId.has(cardId));
      const note = await this.copier.draft(
        from,
        source,
        isKnown ? undefined : await run.typeFor(source.modelName),
      );
      const alike = await twins.byText(note);
      drafts.push({
        note,
        alike,
        rival: isKnown ? undefined : await twins.rivalOf(source, alike.length > 0),
      });
    }
    const sameText = keyBy(
      await readCards(
        this.collection,
        drafts.flatMap(({ alike }) => alike),
      ),
      ({ cardId }) => cardId,
    );

    const transfers = drafts.flatMap(({ note, alike, rival }) =>
      cards
        .filter((card) => card.note === note.source.noteId)
        .flatMap((source): Transfer[] => {
          const twin =
            byId.get(source.cardId) ??
            alike.map((id) => sameText[id]).find((card) => card?.ord === source.ord);
          const hasMoved = source.isSuspended && twin && !(twin.isSuspended && twin.reps < source.reps);
          const reason = hasMoved
            ? undefined
            : reasonToStay(source, twin, byId.has(source.cardId) ? undefined : rival, run);
          if (hasMoved) outcome.already++;
          if (reason) outcome.skipped.push({ cardId: source.cardId, reason });
          const isAhead = twin && standingOf(twin, source) === 'ahead';
          return hasMoved || reason
            ? []
            : [{ source, note, twin, isAhead, memory: memories.get(source.cardId) }];
        }),
    );
    const rescheduled = transfers.flatMap((each): Copied[] =>
      each.twin && !each.isAhead ? [[each, each.twin]] : [],
    );
    const values = await this.arrivals.valuesFor(rescheduled, run);
    const refusals =
      values.length > 0 ? await this.collection.call('scheduleRefusals', { cards: values }) : [];
    return transfers.filter(({ source, twin }) => {
      const reason = refusals[values.findIndex(({ id }) => id === twin?.cardId)];
      if (reason) outcome.skipped.push({ cardId: source.cardId, reason });
      return !reason;
    });
  }
}

function reasonToStay(
  source: MovingCard,
  twin: MovingCard | undefined,
  rival: number | undefined,
  run: Run,
): string | undefined {
  if (source.isLent || twin?.isLent) return IN_FILTERED_DECK;
  if (rival) return `It reads the same as note ${rival}, which is another. Reword one of them.`;
  if (run.offset === null && isDueByDay(source))
    return 'It is suspended or buried, which hides its due date from AnkiConnect. Unsuspend it, or try tomorrow.';
  if (twin && standingOf(twin, source) === 'apart')
    return `Card ${twin.cardId} there is the same card, and both have been studied since they parted. Suspend the one to give up.`;
}

function lossesOf(
  { source, note, twin, isAhead, memory }: Transfer,
  deckName?: string,
): (string | false | undefined)[] {
  const textOf = (fields: string[]): string[] => compact(fields.map(comparable));
  return [
    isAhead && 'The schedule: the card was already there, with later reviews.',
    !isAhead &&
      source.type !== CARD_TYPE.new &&
      !memory &&
      "Anki's memory state: it has none, or could not show it. One was worked out from the reviews.",
    source.reps > source.log.filter(isAnswer).length && 'Early reviews: the card has only their count.',
    twin &&
      !isEqual(textOf(fieldsOf(twin)), textOf(Object.values(note.fields))) &&
      'The wording: the card was already there, and its note is unchanged.',
    twin &&
      deckName &&
      !sameName(twin.deckName, deckName) &&
      'The new deck: the card was already there, and stays in its own.',
  ];
}
