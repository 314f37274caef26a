import { sumBy } from 'es-toolkit';
import type { Site } from './change';
import type { Parts, Thing } from './things';

// A long job, such as an import, is read once at its end instead.
const MAX_READS_ALONG = 3;

export type States = Map<Thing, Parts | null>;

/** Finds out what a change has made of its things, in as few requests as it can. */
export class Outcomes {
  /** Each takes out of a thing's state what the user may have done since the write. */
  readonly corrections = new Map<Thing, (state: Parts) => Parts>();
  private readsAlong = 0;
  private early?: { writesSent: number; states: Promise<States | undefined> };

  constructor(
    private readonly site: Site,
    private readonly read: (things: Thing[]) => Promise<States>,
  ) {}

  /** Has `reading` share the request of a write that has just been issued. */
  readAlong(reading: () => Promise<States>): void {
    const { writesSent } = this;
    if (this.early?.writesSent === writesSent || this.readsAlong++ >= MAX_READS_ALONG) return;
    this.early = { writesSent, states: reading().catch(() => undefined) };
  }

  private get writesSent(): number {
    return sumBy(this.site.collections, ({ writesSent }) => writesSent);
  }

  startStep(): void {
    this.readsAlong = 0;
  }

  forget(): void {
    this.early = undefined;
  }

  async of(things: Thing[]): Promise<States> {
    // What was read alongside a write holds only if no other write followed.
    const early = this.early?.writesSent === this.writesSent ? await this.early.states : undefined;
    const late = await this.read(things.filter((thing) => !early?.has(thing)));
    const states = new Map([...(early ?? []), ...late]);
    if (this.site.collections.every(({ revisions }) => revisions.holdsSince(this.site.plannedAt)))
      return states;
    for (const [thing, state] of states)
      states.set(thing, state && (this.corrections.get(thing)?.(state) ?? state));
    return states;
  }
}
