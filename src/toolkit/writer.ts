import { Injectable } from '@nestjs/common';
import { isEqual } from 'es-toolkit';
import { type Collection, Collections, lookIfLost, readMark, type Source } from '../collection';
import { refuseIfReadOnly } from '../config/read-only';
import { Settings } from '../config/settings';
import { ChangedError, UnavailableError } from '../errors';
import { Journal, type Places, type Recorded, type Site } from '../journal';
import { sentences } from '../wording';
import { EFFECTS, type ToolDefinition } from './definition';
import { Locks } from './locks';
import type { Pace } from './pace';
import type { Plan, Written } from './plan';

/** A profile cannot be switched much faster. A slower plan has its collection confirmed before it is applied. */
const SLOW_PLAN_MS = 5000;

const MOST_STARTS = 50;
const SEEN_AFTER_LOSS = 'The reply was lost, but the collection shows the change. Do not repeat it.';

/** Who asks for a write, and how. */
export interface Order extends Pick<ToolDefinition, 'name' | 'effect' | 'syncFirst' | 'startsOver'> {
  /** The collections that it writes to. */
  sources: readonly Source[];
  pace: Pace;
  dryRun?: boolean;
}

/** Carries out every write: read-only mode, dry runs, the lock, the journal and the steps of long work. */
@Injectable()
export class Writer {
  constructor(
    private readonly settings: Settings,
    private readonly locks: Locks,
    private readonly journal: Journal,
    private readonly collections: Collections,
  ) {}

  async write<R extends object>(
    order: Order,
    makePlan: () => Plan<R> | Promise<Plan<R>>,
  ): Promise<Written<R>> {
    if (order.dryRun) {
      for (const collection of this.collectionsOf(order)) await collection.beforePreview?.(order.syncFirst);
      const { preview } = await makePlan();
      return { ...(typeof preview === 'function' ? await preview() : preview), dryRun: true };
    }
    return this.inTurn(order, async (collections) => {
      for (const collection of collections) await collection.beforeWriting?.(order.syncFirst);
      for (const { revisions } of collections) revisions.isFollowing = true;
      try {
        for (let start = 1; ; start++) {
          try {
            return await this.carryOut<R>(order, collections, makePlan);
          } catch (error) {
            if (!(error instanceof ChangedError && order.startsOver && start < MOST_STARTS)) throw error;
          }
        }
      } finally {
        for (const { revisions } of collections) revisions.isFollowing = false;
      }
    });
  }

  checkAllowed(order: Order): void {
    if (!EFFECTS[order.effect].inReadOnlyMode) refuseIfReadOnly(this.settings, order.name);
  }

  /** For a write with no plan, such as a sync: the read-only rule and the lock alone. */
  async inTurn<T>(order: Order, work: (collections: Collection[]) => Promise<T>): Promise<T> {
    this.checkAllowed(order);
    const collections = this.collectionsOf(order);
    const names = collections.map(({ lockName }) => lockName);
    const surrounded = collections.reduce(
      (inner, collection) => () => collection.asOneWrite?.(inner) ?? inner(),
      () => work(collections),
    );
    // Studying goes on in a home that cannot be written, as does a server that was told to keep no journal.
    const isNeeded = order.effect !== 'study' && this.settings.journal;
    return this.locks.hold(names, { signal: order.pace.signal, isNeeded }, surrounded);
  }

  private async carryOut<R extends object>(
    order: Order,
    collections: Collection[],
    makePlan: () => Plan<R> | Promise<Plan<R>>,
  ): Promise<Written<R>> {
    const started = Date.now();
    const [site, plan] = await Promise.all([siteOf(collections), (async () => makePlan())()]);
    if (Date.now() - started > SLOW_PLAN_MS) await site.confirm();
    if (plan.beyondStudy) refuseIfReadOnly(this.settings, plan.beyondStudy);
    const isStudy = EFFECTS[order.effect].inReadOnlyMode && !plan.beyondStudy;

    const result = await this.journal.record({ ...plan, isStudy }, site, async (change) => {
      order.pace.afterStep = async (isLast) => {
        if (!isLast) await Promise.all([change.checkpoint(), site.confirm()]);
      };
      if (typeof plan.preview === 'function') return plan.apply(change) as Promise<R>;
      const seen = async (): Promise<object | false> =>
        (await change.hasTakenEffect()) && { warning: SEEN_AFTER_LOSS };
      const { preview } = plan;
      const outcome = await lookIfLost(plan.apply(change), seen);
      return { ...preview, ...outcome, ...warningsOf(preview, outcome) };
    });
    await plan.recorded?.(result);
    return result;
  }

  private collectionsOf(order: Order): Collection[] {
    return order.sources.map((source) => this.collections.get(source));
  }
}

function warningsOf(...results: (Recorded | void)[]): Recorded {
  const warning = sentences(...results.map((result) => result?.warning));
  return warning ? { warning } : {};
}

async function siteOf(collections: Collection[]): Promise<Site> {
  const plannedAt = readMark();
  const identify = async (): Promise<Places> =>
    Object.fromEntries(
      await Promise.all(
        collections.map(async (collection) => [collection.source, await collection.identify()] as const),
      ),
    );
  const planned = await identify();
  return {
    collections,
    places: planned,
    plannedAt,
    async confirm() {
      if (isEqual(await identify(), planned)) return;
      throw new UnavailableError(
        "Anki's profile was switched, so this stopped. Switch back before you repeat or undo it.",
      );
    },
  };
}
