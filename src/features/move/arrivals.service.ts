import { keyBy } from 'es-toolkit';
import { Injectable } from '@nestjs/common';
import { difference, groupBy, sumBy } from 'es-toolkit';
import { type CardValues, Collection, isAnswer, noteIds, sameName } from '../../collection';
import type { Change } from '../../journal';
import { cardMarks, schedules } from '../cards';
import { addedNote, cardsByNote, recordCopiedReviews } from '../notes';
import { completeLog, dayOffset, missingFrom, readCards, valuesOf } from './moving-cards';
import { NoteCopier } from './note-copier.service';
import type { Copied, Run, Transfer } from './transfer';

/** The writes of a move: each card's copy here, and then its suspension there. */
@Injectable()
export class Arrivals {
  constructor(
    private readonly collection: Collection,
    private readonly copier: NoteCopier,
  ) {}

  /** Gives the transfers that succeeded. No card is suspended before its copy is seen to be whole. */
  async carryOut(transfers: Transfer[], run: Run, change: Change): Promise<Transfer[]> {
    const { collection } = this;
    const here = change.in(collection.source);
    const twins = transfers.flatMap(({ twin }) => twin?.cardId ?? []);
    await here.touch([...schedules.of(twins), ...cardMarks.of(twins)]);
    const copies = await this.addCopies(transfers, run, here);
    const cardsOf = (some: Copied[]): number[] => some.map(([, copy]) => copy.cardId);

    const waking = copies.filter(([{ twin }]) => twin?.isSuspended);
    if (waking.length > 0) await collection.call('unsuspend', { cards: cardsOf(waking) });
    const wanted = copies.filter(([transfer]) => !transfer.isAhead);
    const { behind, refused } = await collection.lookAndWrite(
      () => this.notRatedSince(wanted),
      async (behind) => ({ behind, refused: await this.schedule(behind, run) }),
    );
    refused.push(...cardsOf(difference(wanted, behind)));
    here.added(withTheirReviews(behind.filter(([{ twin }]) => !twin)));
    await Promise.all(behind.map(([{ source }, copy]) => completeLog(collection, copy, source)));
    const logged = cardsOf(behind.filter(([{ twin, source }]) => !twin && source.log.some(isAnswer)));
    // The log may move a review within its second.
    if (logged.length > 0)
      await recordCopiedReviews(collection, { cards: logged, until: Date.now() + 1000 }, here);
    const sleeping = cardsOf(copies.filter(([{ source }]) => source.isSuspended));
    if (sleeping.length > 0) await collection.call('suspend', { cards: sleeping });

    const after = keyBy(await readCards(collection, cardsOf(copies)), ({ cardId }) => cardId);
    const confirmed = copies.flatMap(([transfer, { cardId }]) => {
      const [{ source }, copy] = [transfer, refused.includes(cardId) ? undefined : after[cardId]];
      if (copy?.isSuspended === source.isSuspended && missingFrom(copy, source).length === 0)
        return [transfer];
      run.outcome.skipped.push({
        cardId: source.cardId,
        reason: `Its copy, card ${cardId}, is not complete. Run this again.`,
      });
      return [];
    });
    const leaving = confirmed.flatMap(({ source }) => (source.isSuspended ? [] : source.cardId));
    const isAsRead = (card: number, reps: number): boolean =>
      confirmed.some(({ source }) => source.cardId === card && source.reps === reps);
    const left = await change
      .in(run.from.source)
      .inSteps(cardMarks.of(leaving), (cards) => run.from.call('suspend', { cards }), {
        outdated: async (cards) =>
          (await readCards(run.from, cards)).flatMap(({ cardId, reps }) =>
            isAsRead(cardId, reps) ? [] : cardId,
          ),
      });

    return confirmed.filter(({ source }) => source.isSuspended || left.includes(source.cardId));
  }

  /** Each transfer's card here: its twin, or a new one. A new note's other cards arrive suspended. */
  private async addCopies(transfers: Transfer[], run: Run, change: Change): Promise<Copied[]> {
    const { collection } = this;
    const deckOf = ({ source }: Transfer): string => run.deckName ?? source.deckName;
    const groups = Object.values(
      groupBy(
        transfers.filter(({ twin }) => !twin),
        ({ source }) => ` ${source.note}`,
      ),
    ).map((own) => [(own[0] as Transfer).note, own] as const);
    const [{ today }, facts] = await Promise.all([
      dayOffset(collection),
      cardsByNote(
        run.from,
        groups.map(([{ source }]) => source.noteId),
      ),
    ]);
    const notes = groups.map(async ([note, own]) => {
      const [first] = own as [Transfer];
      const cardIds = Object.fromEntries((facts[note.source.noteId] ?? []).map(({ id, ord }) => [ord, id]));
      return {
        ...note,
        cardIds,
        deck: deckOf(first),
        first: await valuesOf(first.source, first.memory, (run.offset ?? 0) - today),
      };
    });
    const sent = await this.copier.add(await Promise.all(notes), change);
    const added = sent.flatMap(({ noteId }) => noteId ?? []);
    const made = await readCards(collection, await collection.call('findCards', { query: noteIds(added) }));

    const copies = transfers.flatMap((transfer): Copied[] => {
      const { source, twin, note } = transfer;
      const outcome = sent[groups.findIndex(([each]) => each === note)];
      const copy = twin ?? made.find((card) => card.note === outcome?.noteId && card.ord === source.ord);
      if (!copy)
        run.outcome.skipped.push({
          cardId: source.cardId,
          reason: outcome?.error ?? 'Its note no longer gives it a question.',
        });
      return copy ? [[transfer, copy]] : [];
    });

    const unasked = difference(
      made,
      copies.map(([, copy]) => copy),
    ).map(({ cardId }) => cardId);
    if (unasked.length > 0) await collection.call('suspend', { cards: unasked });
    for (const [transfer, { cardId, deckName }] of copies.filter(([{ twin }]) => !twin)) {
      if (!sameName(deckName, deckOf(transfer)))
        await collection.call('changeDeck', {
          cards: [cardId],
          deck: await this.copier.homeOf(deckOf(transfer), change),
        });
      if (transfer.source.flags)
        await collection.call('setFlag', { cards: [cardId], flag: transfer.source.flags % 8 });
    }
    return copies;
  }

  private async notRatedSince(copies: Copied[]): Promise<Copied[]> {
    const logs = await this.collection.call('getReviewsOfCards', {
      cards: copies.map(([, copy]) => copy.cardId),
    });
    // A card that returns to the store under its old id finds its old reviews there.
    return copies.filter(([{ source, twin }, { cardId }]) => {
      const now = { ...source, log: logs[cardId] ?? [] };
      return missingFrom(twin ?? source, now).length === 0;
    });
  }

  /** Gives the cards that the collection would not change. */
  private async schedule(copies: Copied[], run: Run): Promise<number[]> {
    const wasKnown = (await dayOffset(this.collection)).offset !== null;
    const cards = await this.valuesFor(copies, run);
    const taken = await this.collection.call('setSchedules', { cards });
    // Over AnkiConnect, today's number shows only once the collection has a review card, which it may have now.
    if (!wasKnown && (await dayOffset(this.collection)).offset !== null) return this.schedule(copies, run);
    return cards.flatMap(({ id }, at) => (taken[at] ? [] : id));
  }

  /** For each copy whose source has been studied. */
  async valuesFor(copies: Copied[], run: Run): Promise<{ id: number; values: CardValues }[]> {
    if (copies.length === 0) return [];
    const { offset, today } = await dayOffset(this.collection);
    const all = copies.map(async ([{ source, memory }, { cardId: id }]) => {
      const values = await valuesOf(source, memory, (run.offset ?? 0) - (offset ?? today));
      return values ? [{ id, values }] : [];
    });
    return (await Promise.all(all)).flat();
  }
}

/** The notes of these new cards. Any review beyond those that they are given is the user's. */
function withTheirReviews(copies: Copied[]): ReturnType<typeof addedNote>[] {
  return Object.values(groupBy(copies, ([, copy]) => copy.note)).map((own) => {
    const [[{ note }, copy]] = own as [Copied];
    const reviews = sumBy(own, ([{ source }]) => source.log.filter(isAnswer).length);
    return addedNote(copy.note, { fields: note.fields, reviews });
  });
}
