import { Injectable } from '@nestjs/common';
import type { SyncFirst } from '../../collection';
import { InputError, UnavailableError } from '../../errors';
import { type Change, type Recorded, Records } from '../../journal';
import { type Effect, type Pace, type Plan, quote, unchanged, Writer } from '../../toolkit';
import { setRecent } from '../../recent';
import { UndoService } from '../undo';
import type { Replies, RequestFor, Source } from './protocol';
import { SourcesService } from './sources.service';
import { StudyService, type Unrated } from './study.service';

/** The view works in read-only mode, so it may undo its own ratings and suspensions and nothing else. The journal tells which. */
const IN_THE_VIEW = ' in the study view';
const OWN_STEP = new RegExp(`^(Rated|Graded|Suspended) .*${IN_THE_VIEW}$`, 's');

type Outcome = Recorded & { success?: boolean; message?: string; cardsChanged?: number };

/** The view's writes. Only these take a lock, so that turning a card never waits. */
@Injectable()
export class ViewWrites {
  /** The change of each recent rating, for a view that never got the reply. */
  private readonly changeIds = new Map<string, string>();

  constructor(
    private readonly sources: SourcesService,
    private readonly writer: Writer,
    private readonly undoing: UndoService,
    private readonly records: Records,
  ) {}

  async rate(request: RequestFor<'rate'>, pace: Pace): Promise<Replies['rate']> {
    const study = await this.sources.get(StudyService, request.source);
    let unrated: Unrated | undefined;
    const planRating = async (): Promise<Plan<object>> => {
      const plan = await study.planRating(request);
      if (typeof plan !== 'string') return asTheViews(plan);
      unrated = plan;
      return unchanged({});
    };
    const { changeId } = await this.write([request.source], pace, planRating, { syncFirst: 'sitting' });
    if (changeId) setRecent(this.changeIds, keyOf(request), changeId);
    const { card, grade } = request;
    if (!unrated) return { recorded: true, grade, changeId, isLeech: await study.madeLeech(card, grade) };
    if (unrated === 'rated') return { recorded: false, ...(await this.rated(request)) };
    return { recorded: false, refusal: `That card was ${unrated} elsewhere, so it was not rated.` };
  }

  async rated(request: RequestFor<'rated'>): Promise<Replies['rated']> {
    const rating = await (await this.sources.get(StudyService, request.source)).ratingAfter(request);
    return { ...rating, changeId: rating.grade && this.changeIds.get(keyOf(request)) };
  }

  async suspend(request: RequestFor<'suspend'>, pace: Pace): Promise<Replies['suspend']> {
    const study = await this.sources.get(StudyService, request.source);
    const plan = async (): Promise<Plan<object>> => asTheViews(await study.planSuspension(request));
    const { cardsChanged, changeId } = await this.write([request.source], pace, plan);
    return { wasSo: cardsChanged === 0, changeId };
  }

  async flag(request: RequestFor<'flag'>, pace: Pace): Promise<void> {
    const study = await this.sources.get(StudyService, request.source);
    await this.write([request.source], pace, () => study.planFlag(request), { effect: 'change' });
  }

  /** Safe to repeat, as the view does after a lost reply. */
  async undo(changeId: string, pace: Pace): Promise<Replies['undo']> {
    const heading = await this.records.heading(changeId);
    if (typeof heading !== 'object')
      throw new InputError('That step is no longer on record, so it cannot be undone.');
    if (!OWN_STEP.test(heading.summary)) {
      throw new InputError(
        `Change ${quote(changeId)} is not a step taken in the view. Reverse it with undo_change.`,
      );
    }
    if (await this.records.undoneBy(changeId)) return {};
    const plan = (): Promise<Plan<object>> =>
      this.undoing.plan(changeId, pace).catch((cause: unknown) => {
        if (!(cause instanceof InputError)) throw cause;
        throw new InputError(
          'That step cannot be undone: its card, or the open collection, has changed since.',
          { cause },
        );
      });
    return { warning: (await this.write(await this.undoing.sourcesOf(changeId), pace, plan)).warning };
  }

  private async write(
    sources: Source[],
    pace: Pace,
    plan: () => Promise<Plan<object>>,
    traits: { effect?: Effect; syncFirst?: SyncFirst } = {},
  ): Promise<Outcome> {
    const order = { name: 'That change', effect: 'study', sources, pace, ...traits } as const;
    const outcome: Outcome = await this.writer.write(order, plan);
    if (outcome.success === false) throw new UnavailableError(outcome.message);
    return outcome;
  }
}

function asTheViews(plan: Plan<object>): Plan<object> {
  const apply = async (change: Change): Promise<object> => {
    const outcome = await plan.apply(change);
    change.summary += IN_THE_VIEW;
    return outcome ?? {};
  };
  return { ...plan, apply };
}

function keyOf({ source, card, reps }: RequestFor<'rated'>): string {
  return [source, card, reps].join();
}
