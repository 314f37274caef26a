import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { ConfigError, InputError } from '../../errors';
import { judge, reached, type Verdict } from './compare';
import { Journal, type Recorded } from './journal';
import { Kinds } from './kinds';
import { keysOf } from './lists';
import { type ChangeRecord, Records } from './records';
import type { KindName, Restoring, Step, Thing, Touches } from './things';

const MAX_NAMED = 10;

type Judged = Thing & Verdict;

export interface Undone extends Recorded {
  /** The summary of the change that was reversed. */
  undone: string;
  restored: string;
}

@Injectable()
export class UndoService {
  constructor(
    private readonly settings: Settings,
    private readonly journal: Journal,
    private readonly records: Records,
    private readonly kinds: Kinds,
  ) {}

  /** Reverses one change, as a change of its own. Without `force` it refuses to overwrite later work. */
  async undo(id: string, force = false): Promise<Undone> {
    if (!this.settings.journal) {
      throw new ConfigError('Nothing can be undone: the journal is off. To use it, unset ANKIMCP_JOURNAL.');
    }
    const record = await this.records.load(id);
    return this.journal.inTurn(record.things, async () => {
      const undoneBy = await this.records.undoneBy(id);
      if (undoneBy && !force) {
        throw new InputError(
          `Change ${id} has already been undone. To make it again, undo change ${undoneBy}.`,
        );
      }
      return this.reverse(record, await this.compare(record, force), force);
    });
  }

  /** Sets the record against the present, and refuses if the undo may not go ahead. */
  private async compare({ id, things, places }: ChangeRecord, force: boolean): Promise<Judged[]> {
    const here = await this.kinds.placesOf(things);
    for (const place of ['anki', 'store'] as const) {
      if (here[place] === undefined || here[place] === places[place]) continue;
      const what = place === 'anki' ? 'Anki profile or collection' : 'store';
      throw new InputError(
        `Change ${id} was made in another ${what} (${places[place]}), not in this one (${here[place]}). Switch to that one and try again.`,
      );
    }

    const states = await this.kinds.read(things);
    const judged = things.map((thing) => ({ ...thing, ...judge(thing, states.get(thing) ?? null) }));
    const conflicts = this.conflictsAmong(judged);
    const hasSteps = judged.some(({ step }) => step);
    if (!hasSteps) {
      throw new InputError(
        `Change ${id} has nothing left to undo: ${conflicts || 'all is as it was before it'}.`,
      );
    }
    if (conflicts && !force) {
      throw new InputError(
        `Change ${id} was not undone: ${conflicts}. Undo the later changes first, or, if the user agrees to lose them, pass force.`,
      );
    }
    return judged;
  }

  private async reverse(record: ChangeRecord, judged: Judged[], force: boolean): Promise<Undone> {
    const folder = join(this.records.root, record.id);
    const plan = { summary: `Undid: ${record.summary}` };
    let isWhole = true;
    const result = await this.journal.recordNamed(plan, judged, async (change) => {
      const context = {
        folder,
        force,
        added: (touches: Touches): void => change.added(touches),
        postpone: (): void => {
          isWhole = false;
        },
      };
      const gone = this.conflictsAmong(judged.filter(({ step }) => !step));
      // What the write said that an undo could not do is said again.
      const warnings = [...record.warnings, ...(gone ? [`Not restored: ${gone}.`] : [])];
      for (const kind of Object.keys(this.kinds.all) as KindName[]) {
        const steps = judged.flatMap((thing) => (thing.kind === kind && thing.step ? [thing.step] : []));
        if (steps.length > 0) warnings.push(...(await this.restore(kind, steps, context)));
      }
      return { warning: [...new Set(warnings)].join(' ') };
    });

    const heading = result.changeId ? await this.records.heading(result.changeId) : undefined;
    if (typeof heading !== 'object') {
      throw new InputError(`Change ${record.id} was not undone. ${result.warning ?? ''}`.trim());
    }
    if (isWhole) await this.records.markUndone(record.id, heading.id);
    return { ...result, undone: record.summary, restored: heading.touched };
  }

  /** Returns what could not be restored. Anki ignores some writes in silence, so the outcome is read back. */
  private async restore(name: KindName, steps: Step[], context: Omit<Restoring, 'warn'>): Promise<string[]> {
    const kind = this.kinds.all[name];
    const warnings = new Set<string>();
    await kind.restore(steps, { ...context, warn: (text) => warnings.add(text) });
    if (!kind.noun) return [...warnings];

    const states = await kind.read(keysOf(steps));
    const missed = steps.filter((step, i) => !reached(step, states[i] ?? null));
    if (missed.length === 0) return [...warnings];
    const labels = missed.map(({ key }) => this.kinds.label({ kind: name, key }));
    return [`Not as it was: ${firstOf(labels)}.`, ...warnings];
  }

  private conflictsAmong(judged: Judged[]): string {
    const named = judged.filter(({ kind, conflict }) => conflict && this.kinds.all[kind].noun);
    return firstOf(named.map((thing) => `${this.kinds.label(thing)} ${thing.conflict}`));
  }
}

function firstOf(clauses: string[]): string {
  const rest = clauses.length - MAX_NAMED;
  return clauses.slice(0, MAX_NAMED).join('; ') + (rest > 0 ? `; and ${rest} more` : '');
}
