import { stat } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { sumBy, uniq } from 'es-toolkit';
import { AnkiPackage } from '../../../anki';
import { yieldIfBusy } from '../../../event-loop';
import { Settings } from '../../../config/settings';
import { InputError } from '../../../errors';
import type { Problem } from '../../../formats/lists/types';
import { count, shortened } from '../../../toolkit';
import { type Arrival, PackageReader } from '../../move';
import { CardStore, phaseOf, scheduleOf } from '../../store';
import { deckOf, draftEach } from '../drafts';
import { packageReading } from '../package-reading';
import { readDrafts } from '../read-drafts';
import { firstNotes, type ImportJob, type ImportOutcome } from '../report';
import { type Candidate, cardsOfDraft } from './candidates';
import { StoreIntake } from './store-intake';

/** More new cards than this are too many for one day. */
const LONG_LIST = 50;
const ALL_AT_ONCE =
  'All the new cards are due at once. To get 20 a day, start ankimcp with SRS_NEW_PER_DAY=20.';
const EXAMPLES = { cards: 3, characters: 200 };
/** A package's notes are rendered one by one, which takes time. Each step is a transaction. */
const STEP = { notes: 5000, ms: 1500 };

type Found = Pick<
  ImportOutcome,
  'read' | 'firstNotes' | 'problems' | 'notices' | 'noteTypes' | 'remaining' | 'messages'
>;

/** Imports into the built-in store, where the counts are of cards. */
@Injectable()
export class StoreImporter {
  /** Where a package that ran out of time has got to. It holds while the store has just that many cards. */
  private unfinished?: { id: string; cards: number; done: number };

  constructor(
    private readonly store: CardStore,
    private readonly settings: Settings,
  ) {}

  /** `deck` is for the rows that name none. */
  async importList(job: ImportJob, deck: string): Promise<ImportOutcome> {
    const list = await readDrafts(job);
    const { drafts, problems } = await draftEach(list.drafts, (draft) => {
      const tagged = { ...draft, tags: [...draft.tags, ...job.tags] };
      return Promise.resolve({ ...draft, cards: cardsOfDraft(tagged, deckOf(draft, job.deckName, deck)) });
    });
    const intake = new StoreIntake(this.store, job.change);
    await intake.take(drafts);
    return this.outcome(job, intake, {
      ...{
        read: list.read,
        firstNotes: firstNotes(list.drafts),
        notices: list.notices,
        remaining: 0,
        messages: [],
      },
      problems: list.problems.concat(problems),
      noteTypes: uniq(drafts.map(({ noteType }) => noteType.name)),
    });
  }

  async importPackage(path: string, job: ImportJob): Promise<ImportOutcome> {
    const { size, mtimeMs } = await stat(path);
    const id = JSON.stringify([path, size, mtimeMs, job.deckName]);
    return AnkiPackage.withChecked(path, async (opened) => {
      const reader = await PackageReader.of(opened);
      const all = reader.notes();
      if (all.length === 0) throw new InputError('The package holds no notes. Export it again.');
      const done = job.change ? await this.doneBefore(id) : 0;
      const intake = new StoreIntake(this.store, job.change);
      const problems: Problem[] = [];

      const remaining = await job.pace.inSteps(all.slice(done), STEP.notes, async (notes) => {
        const candidates: Candidate[] = [];
        const stepEnd = Date.now() + STEP.ms;
        for (const note of notes) {
          await yieldIfBusy();
          const cards: Arrival[] = [];
          for (const card of await reader.read(note, job.deckName)) {
            if (card instanceof InputError) problems.push({ line: note.line, reason: card.message });
            else cards.push(card);
          }
          candidates.push({ line: note.line, cards });
          if (Date.now() > stepEnd) break;
        }
        await intake.take(candidates);
        return candidates.length;
      });
      if (job.change && remaining > 0)
        this.unfinished = { id, cards: await this.store.count({}), done: all.length - remaining };

      const reviews = sumBy(intake.added, (card) => card.reviews.length);
      const stopped = job.change
        ? `Stopped with ${count(remaining, 'note')} to go. Repeat the same call to continue.`
        : `It had no time to look at ${count(remaining, 'note')}. The real call takes them all.`;
      return this.outcome(job, intake, {
        ...{ ...packageReading(path, opened), problems, notices: [], remaining },
        noteTypes: all.flatMap((note) => reader.typeOf(note) ?? []),
        messages: [
          remaining > 0 ? stopped : undefined,
          done > 0 ? `The counts leave out the ${count(done, 'note')} of earlier calls.` : undefined,
          reviews > 0 ? `The cards bring ${count(reviews, 'past review')}.` : undefined,
          job.tags.length > 0 ? 'The store has no tags, so none were added.' : undefined,
        ],
      });
    });
  }

  private async doneBefore(id: string): Promise<number> {
    const { unfinished } = this;
    this.unfinished = undefined;
    return unfinished?.id === id && unfinished.cards === (await this.store.count({})) ? unfinished.done : 0;
  }

  private outcome(job: ImportJob, intake: StoreIntake, found: Found): ImportOutcome {
    const { added, skipped, skippedWithReviews } = intake;
    const { notCarried } = intake.tally;
    const fresh = added.filter((card) => !card.suspended && phaseOf(scheduleOf(card)) === 'new').length;
    const isTooMany = fresh > LONG_LIST && this.settings.storeNewPerDay === undefined;
    const examples = added.slice(0, EXAMPLES.cards).map(({ front, back }) => ({
      front: shortened(front, EXAMPLES.characters),
      back: shortened(back, EXAMPLES.characters),
    }));
    return {
      ...{
        ...found,
        created: added.length,
        newCards: fresh,
        skipped,
        skippedLines: [...intake.skippedLines],
      },
      ofStore: {
        examples: job.change ? undefined : examples,
        notCarried: notCarried.length > 0 ? notCarried : undefined,
        advice: isTooMany ? ALL_AT_ONCE : undefined,
      },
      notices: found.notices.concat(intake.notices),
      decks: added.map(({ deck }) => deck),
      messages: [
        ...found.messages,
        skippedWithReviews > 0
          ? `For ${count(skippedWithReviews, 'skipped card')} the store keeps its own schedule and reviews.`
          : undefined,
      ],
    };
  }
}
