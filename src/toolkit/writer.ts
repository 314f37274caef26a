import { Injectable } from '@nestjs/common';
import { isEqual } from 'es-toolkit';
import { AnkiClient, lookIfLost } from '../anki';
import { refuseIfReadOnly } from '../config/read-only';
import { Settings } from '../config/settings';
import { UnavailableError } from '../errors';
import { Journal, Kinds, type Place, type Places, type Recorded, type Site } from '../journal';
import { sentences } from '../wording';
import { EFFECTS, type ToolDefinition } from './definition';
import { Locks } from './locks';
import type { Pace } from './pace';
import type { Plan, Written } from './plan';

/** A profile cannot be switched much faster. A slower plan has its collection confirmed before it is applied. */
const SLOW_PLAN_MS = 5000;

const SEEN_AFTER_LOSS = "Anki's reply was lost, but the collection shows the change. Do not repeat it.";

/** Who asks for a write, and how. */
export interface Order extends Pick<ToolDefinition, 'name' | 'effect' | 'places' | 'syncFirst'> {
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
    private readonly kinds: Kinds,
    private readonly anki: AnkiClient,
  ) {}

  async write<R extends object>(
    order: Order,
    makePlan: () => Plan<R> | Promise<Plan<R>>,
  ): Promise<Written<R>> {
    if (order.dryRun) {
      for (const place of this.placesOf(order)) await place.beforePreview?.(order.syncFirst);
      const { preview } = await makePlan();
      return { ...(typeof preview === 'function' ? await preview() : preview), dryRun: true };
    }
    return this.inTurn(order, async (places) => {
      for (const place of places) await place.beforeWriting?.(order.syncFirst);
      const { revisions } = this.anki;
      const isInAnki = places.includes(this.anki);
      if (isInAnki) revisions.isFollowing = true;
      try {
        return await this.carryOut<R>(order, places, makePlan);
      } finally {
        if (isInAnki) revisions.isFollowing = false;
      }
    });
  }

  checkAllowed(order: Order): void {
    if (!EFFECTS[order.effect].inReadOnlyMode) refuseIfReadOnly(this.settings, order.name);
  }

  /** For a write with no plan, such as a sync: the read-only rule and the lock alone. */
  async inTurn<T>(order: Order, work: (places: Place[]) => Promise<T>): Promise<T> {
    this.checkAllowed(order);
    const places = this.placesOf(order);
    const names = places.map(({ lockName }) => lockName);
    const surrounded = places.reduce(
      (inner, place) => () => place.asOneWrite?.(inner) ?? inner(),
      () => work(places),
    );
    // Studying goes on in a home that cannot be written, as does a server that was told to keep no journal.
    const isNeeded = order.effect !== 'study' && this.settings.journal;
    return this.locks.hold(names, { signal: order.pace.signal, isNeeded }, surrounded);
  }

  private async carryOut<R extends object>(
    order: Order,
    places: Place[],
    makePlan: () => Plan<R> | Promise<Plan<R>>,
  ): Promise<Written<R>> {
    const started = Date.now();
    const [site, plan] = await Promise.all([
      siteOf(places, this.anki.revisions.mark()),
      (async () => makePlan())(),
    ]);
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

  private placesOf(order: Order): Place[] {
    return (order.places ?? [AnkiClient]).map((place) => this.kinds.place({ place }));
  }
}

function warningsOf(...results: (Recorded | void)[]): Recorded {
  const warning = sentences(...results.map((result) => result?.warning));
  return warning ? { warning } : {};
}

async function siteOf(places: Place[], plannedAt: number): Promise<Site> {
  const identify = async (): Promise<Places> =>
    Object.fromEntries(
      await Promise.all(places.map(async (place) => [place.placeName, await place.identify()] as const)),
    );
  const planned = await identify();
  return {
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
