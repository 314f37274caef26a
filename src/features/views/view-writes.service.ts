import { Injectable, type Type } from '@nestjs/common';
import { InputError, UnavailableError } from '../../errors';
import type { Place, Recorded } from '../../journal';
import { type Effect, type Pace, type Plan, quote, unchanged, Writer } from '../../toolkit';
import { setRecent } from '../review';
import { UndoService } from '../undo';
import type { Replies, RequestFor } from './protocol';
import { SourcesService } from './sources.service';

const MAX_REMEMBERED = 10_000;

type Outcome = Recorded & { success?: boolean; message?: string };

/** The view's writes. Only these take a lock, so that turning a card never waits. */
@Injectable()
export class ViewWrites {
  /** The view works in read-only mode, so it may undo its own ratings and nothing else. */
  private readonly ratings = new Map<string, 'made' | 'undone'>();

  constructor(
    private readonly sources: SourcesService,
    private readonly writer: Writer,
    private readonly undoing: UndoService,
  ) {}

  async rate(request: RequestFor<'rate'>, pace: Pace): Promise<Replies['rate']> {
    const source = this.sources.get(request.source);
    let plan: Plan<object> | undefined;
    const { changeId } = await this.write(
      [source.place],
      pace,
      async () => (plan = await source.planRating(request)) ?? unchanged({}),
    );
    if (changeId) setRecent(this.ratings, changeId, 'made', MAX_REMEMBERED);
    return { recorded: plan !== undefined, changeId };
  }

  async suspend(request: RequestFor<'suspend'>, pace: Pace): Promise<void> {
    const source = this.sources.get(request.source);
    await this.write([source.place], pace, () => source.planSuspension(request));
  }

  async flag(request: RequestFor<'flag'>, pace: Pace): Promise<void> {
    const source = this.sources.get('anki');
    await this.write([source.place], pace, () => source.planFlag(request), 'change');
  }

  /** Safe to repeat, as the view does after a lost reply. */
  async undo(changeId: string, pace: Pace): Promise<Replies['undo']> {
    const state = this.ratings.get(changeId);
    if (!state) {
      throw new InputError(
        `Change ${quote(changeId)} is not a rating made in the view since the server started. The assistant can reverse it with undo_change.`,
      );
    }
    if (state === 'undone') return {};
    const { warning } = await this.write(await this.undoing.placesOf(changeId), pace, () =>
      this.undoing.plan(changeId),
    );
    this.ratings.set(changeId, 'undone');
    return { warning };
  }

  private async write(
    places: Type<Place>[],
    pace: Pace,
    plan: () => Promise<Plan<object>>,
    effect: Effect = 'study',
  ): Promise<Outcome> {
    const outcome: Outcome = await this.writer.write({ name: 'That change', effect, places, pace }, plan);
    if (outcome.success === false) throw new UnavailableError(outcome.message);
    return outcome;
  }
}
