import { Injectable } from '@nestjs/common';
import { Collection } from '../../../collection';
import { InputError } from '../../../errors';
import { count, type Pace, type Plan, quote, Writer } from '../../../toolkit';
import type { NoteOutcome } from '../../notes';
import { Drafter } from './drafter.service';
import { type Approved, outcomeOf } from './outcome';
import type { Choice, Outcome } from './protocol';
import { DUPLICATE, placed } from './rehearsal';
import type { Proposal } from './schema';

/** The one write of a proposal: its deck, pictures and notes, as one change. */
@Injectable()
export class Approver {
  constructor(
    private readonly collection: Collection,
    private readonly drafter: Drafter,
    private readonly writer: Writer,
  ) {}

  /** `collection` is the one that the user saw the drafts against, where that is known. */
  async approve(
    proposal: Proposal,
    choices: Choice[],
    identity: string | undefined,
    pace: Pace,
  ): Promise<Outcome> {
    const kept = choices.flatMap((choice, index) => (choice.kept ? index : []));
    if (kept.length === 0) return outcomeOf({ deck: proposal.deckName, entries: [], outcomes: [] }, choices);

    const order = {
      name: 'Adding notes',
      effect: 'add',
      syncFirst: 'never',
      sources: [this.collection.source],
      pace,
    } as const;
    const approved = await this.writer.write(order, async () => {
      if (identity !== undefined && identity !== (await this.collection.identify()))
        throw new InputError("Anki's profile was switched, so nothing was added. Switch back first.");
      return this.plan(proposal, kept, choices);
    });
    return outcomeOf(approved, choices);
  }

  private async plan(proposal: Proposal, kept: number[], choices: Choice[]): Promise<Plan<Approved>> {
    const entries = await this.drafter.entries(proposal, kept, choices);
    const fresh = entries.filter(({ isMaskedAlready }) => !isMaskedAlready);
    const batches = await this.drafter.batches(proposal, fresh, { createDeck: true, skipSimilar: true });
    for (const { index, problem } of entries) if (problem) refuse(index, problem);
    for (const { entries: some, drafts } of batches) {
      const faulty = drafts.find(({ malformed }) => malformed.length > 0);
      if (faulty) refuse(some[faulty.index]?.index ?? 0, faulty.malformed.join(' '));
    }

    const skipped = entries.filter((entry) => !fresh.includes(entry));
    const outcomes: NoteOutcome[] = skipped.map(({ index }) => ({ index, ...DUPLICATE }));
    const approved = { deck: proposal.deckName, entries, outcomes };
    return {
      summary: `Added approved notes in ${quote(approved.deck)}`,
      preview: () => Promise.resolve(approved),
      async apply(change) {
        for (const batch of batches) {
          const result = await batch.plan.apply(change);
          outcomes.push(...placed(batch, result.outcomes));
          approved.deck = result.deckName;
        }
        const added = outcomes.filter(({ noteId }) => noteId).length;
        change.summary = `Added ${count(added, 'approved note')} in ${quote(approved.deck)}`;
        return approved;
      },
    };
  }
}

function refuse(index: number, cause: string): never {
  throw new InputError(`Nothing was added, because of draft ${index + 1}. ${cause}`);
}
