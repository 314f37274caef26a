import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { groupBy, partition, pick, takeWhile, uniq } from 'es-toolkit';
import { Collections, type Source, SOURCES } from '../../collection';
import { Settings } from '../../config/settings';
import { ConfigError, InputError } from '../../errors';
import { mapYielding } from '../../event-loop';
import {
  type ChangeRecord,
  isSameState,
  JOURNAL_VERSION,
  judge,
  type Kind,
  Kinds,
  Pruning,
  reached,
  Records,
  type Restoring,
  sourceOf,
  type Thing,
  type Touch,
} from '../../journal';
import { type Pace, type Plan, sentences } from '../../toolkit';
import { firstOf } from '../../wording';
import { fromFormat2 } from '../srs';
import { fromFormat1 } from './format-1';
import { type Judged, Remainder } from './remainder';

const THINGS_PER_STEP = 2000;
const CHANGED_ADVICE =
  'Undo the later changes first, or pass skip_changed to undo the rest, or, if the user agrees to lose them, pass force.';

export interface UndoOptions {
  /** Overwrite later work. */
  force?: boolean;
  /** Leave the things that have later work, and undo the others. */
  skipChanged?: boolean;
}

interface Undone {
  /** The summary of the change that was reversed. */
  undone: string;
  restored: string;
  /** How many things a repeated call has still to restore. */
  remaining?: number;
  warning?: string;
}

@Injectable()
export class UndoService {
  constructor(
    private readonly settings: Settings,
    private readonly records: Records,
    private readonly pruning: Pruning,
    private readonly kinds: Kinds,
    private readonly remainder: Remainder,
    private readonly collections: Collections,
  ) {}

  /** Where a change was made. None if it cannot be read, which `plan` then explains. */
  async sourcesOf(id: string): Promise<Source[]> {
    const heading = await this.records.heading(id);
    return SOURCES.filter((source) => typeof heading === 'object' && heading.places[source]);
  }

  /** Reverses one change, as a change of its own. Without `force` it refuses to overwrite later work. */
  async plan(
    id: string,
    pace: Pace,
    { force = false, skipChanged = false }: UndoOptions = {},
  ): Promise<Plan<Undone>> {
    if (force && skipChanged) throw new InputError('Give force or skip_changed, not both.');
    const rest = await this.remainder.of(id, force);
    const record = await this.check(rest?.record ?? (await this.load(id)), force);
    const revisited = await mapYielding(await this.kinds.revisit(record.things), (thing) =>
      Object.assign(thing, judge(thing)),
    );
    const judged = revisited.concat(rest?.judged ?? []);
    const conflicts = this.conflictsAmong(judged);
    const isSkipping = skipChanged && conflicts !== '';
    const isLeft = ({ conflict, kind }: Judged): boolean =>
      isSkipping && (!!conflict || staysWithOthers(this.kinds.get(kind)));
    const [pending, settled] = partition(judged, (thing) => thing.step !== undefined && !isLeft(thing));
    if (pending.every(({ kind }) => isSkipping && !this.kinds.get(kind).noun)) {
      throw new InputError(
        `Change ${id} has nothing left to undo: ${conflicts || 'all is as it was before it'}.`,
      );
    }
    if (conflicts && !force && !skipChanged)
      throw new InputError(`Change ${id} was not undone: ${conflicts}. ${CHANGED_ADVICE}`);

    const left = this.conflictsAmong(settled);
    // What the write said that an undo could not do is said again.
    const warnings = [...record.warnings, left && `Not restored: ${left}.`];
    const preview = (): Undone => ({
      undone: record.summary,
      restored: this.kinds.tally(pending),
      warning: sentences(...warnings),
    });
    let isWhole = !isSkipping;
    let unreached: Judged[] = [];
    const crowds = this.kinds
      .group(judged)
      .flatMap(([kind, { length }]) => (length > THINGS_PER_STEP ? kind.name : []));
    const restoring = new Set(pending.filter(({ kind }) => this.kinds.get(kind).noun));
    return {
      summary: `Undid: ${record.summary}`,
      beyondStudy: beyondStudy(record, force),
      isUndo: true,
      // Restoring one kind can change another, so all are read first. Only a crowd is read step by step.
      touches: judged
        .filter(({ kind }) => !crowds.includes(kind))
        .map((thing) => (restoring.has(thing) ? asJudged(thing) : thing)),
      preview: () => Promise.resolve(preview()),
      apply: async (change) => {
        if (pending.length > THINGS_PER_STEP || this.pruning.isExpired(id))
          await this.records.markUndoing(id);
        const removing = groupBy(
          pending.filter(({ step }) => step?.target === null),
          sourceOf,
        );
        let isPartial = isSkipping;
        const contextOf = ([first = {}]: Pick<Judged, 'place'>[]): Omit<Restoring, 'warn'> => ({
          ...{ folder: join(this.records.root, id), force, isPartial },
          removing: removing[sourceOf(first)] ?? [],
          added: (things) => change.in(sourceOf(first)).added(things),
          postpone: () => (isWhole = false),
        });
        const inOrder = this.kinds.group(pending).flatMap(([, things]) => things);
        const sizes = this.kinds
          .group(pending)
          .map(async ([kind, things]) =>
            kind.stepSize?.(this.kinds.collectionOf(things), contextOf(things).removing),
          );
        const size = (await Promise.all(sizes)).find(Boolean) ?? THINGS_PER_STEP;
        const entangled = this.kinds.group(pending).flatMap(([kind]) => (kind.isEntangled ? [kind] : []));
        const remaining = await pace.inSteps(inOrder, size, async (offered) => {
          // A crowd starts a step of its own, so that its steps match the parts of its backup.
          const some = takeWhile(offered, ({ kind }) => kind === offered[0]?.kind || !crowds.includes(kind));
          for (const [kind, things] of this.kinds.group(some)) {
            if (isPartial && staysWithOthers(kind)) continue;
            const isUnchecked = !kind.noun || entangled.indexOf(kind) > 0;
            const byKey = new Map(things.map((thing) => [thing.key, thing]));
            const restore = async (keys: unknown[]): Promise<void> =>
              void warnings.push(
                ...(await this.restore(
                  kind,
                  keys.flatMap((key) => byKey.get(key) ?? []),
                  contextOf(things),
                )),
              );
            const done = await change.step(isUnchecked ? things : things.map(asJudged), restore, {
              isUnchecked,
              isEntangled: !kind.noun || (entangled.length > 1 && entangled.includes(kind)),
            });
            if (done.length < things.length) [isPartial, isWhole] = [true, false];
          }
          return some.length;
        });
        if (remaining === 0) return preview();
        if (isWhole) unreached = inOrder.slice(-remaining);
        isWhole = false;
        warnings.push(`Stopped with ${remaining} things to go. Repeat the same call to continue.`);
        return { ...preview(), remaining };
      },
      recorded: async (result) => {
        const heading = result.changeId ? await this.records.heading(result.changeId) : undefined;
        if (typeof heading !== 'object')
          throw new InputError(`Change ${id} was not undone. ${result.warning ?? ''}`.trim());
        if (isWhole) await this.records.markUndone(id, heading.id);
        result.restored = heading.touched;
        const isPlain = (name: string): boolean =>
          crowds.includes(name) && !!this.kinds.get(name).noun && !this.kinds.get(name).isEntangled;
        const next = unreached.filter(({ kind }) => isPlain(kind));
        const things = next.length > 0 ? judged.filter(({ kind }) => !isPlain(kind)).map(asRecorded) : [];
        this.remainder.keep(
          next.length > 0
            ? { record: { ...record, things }, judged: next, force, undoId: heading.id }
            : undefined,
        );
      },
    };
  }

  private load(id: string): Promise<ChangeRecord> {
    if (!this.settings.journal) {
      throw new ConfigError('Nothing can be undone: the journal is off. To use it, unset ANKIMCP_JOURNAL.');
    }
    return this.records.load(id);
  }

  /** The record in today's format, if it may be undone here and now. */
  private async check(record: ChangeRecord, force: boolean): Promise<ChangeRecord> {
    const { id } = record;
    const undoneBy = await this.records.undoneBy(id);
    if (undoneBy && !force) {
      throw new InputError(
        `Change ${id} has already been undone. To make it again, undo change ${undoneBy}.`,
      );
    }
    for (const source of SOURCES.filter((each) => record.places[each])) {
      const collection = this.collections.get(source);
      const [there, here] = [record.places[source], await collection.identify()];
      if (here === there) continue;
      throw new InputError(
        `Change ${id} was made in another ${collection.noun} (${there}), not in this one (${here}). Switch to that one and try again.`,
      );
    }
    if (record.version === JOURNAL_VERSION) return record;
    const things =
      record.version === 1 ? await fromFormat1(this.collections.get('anki'), record) : record.things;
    return { ...record, version: JOURNAL_VERSION, things: things.map(fromFormat2) };
  }

  /** Returns what could not be restored. Anki ignores some writes in silence, so the outcome is read back. */
  private async restore(kind: Kind, things: Judged[], context: Omit<Restoring, 'warn'>): Promise<string[]> {
    const warnings: string[] = [];
    const steps = things.flatMap(({ step }) => step ?? []);
    await kind.restore(this.kinds.collectionOf(things), steps, {
      ...context,
      warn: (text) => warnings.push(text),
    });
    if (!kind.noun) return warnings;

    const made = steps.map(({ key, current, target }) => ({
      kind: kind.name,
      key,
      place: things[0]?.place,
      before: current,
      after: target,
    }));
    const missed = (await this.kinds.revisit(made)).filter(
      (each) => !reached(each.before, each.after ?? null, each.current),
    );
    const labels = missed.map((thing) => this.kinds.label(thing));
    return missed.length === 0 ? warnings : [`Not as it was: ${firstOf(labels)}.`, ...warnings];
  }

  private conflictsAmong(judged: Judged[]): string {
    const named = judged.filter(({ kind, conflict }) => conflict && this.kinds.get(kind).noun);
    return firstOf(uniq(named.map((thing) => `${this.kinds.label(thing)} ${thing.conflict}`)));
  }
}

/** A side effect may belong to a thing that is left. */
const staysWithOthers = (kind: Kind): boolean => !kind.noun && !kind.mayRestoreInPart;

function beyondStudy({ isStudy }: ChangeRecord, force: boolean): string | undefined {
  if (!isStudy) return "Undoing anything but one card's rating, suspension or burial";
  return force ? 'An undo with force' : undefined;
}

/** The undo was worked out from the state that the thing had when it was judged. */
function asJudged({ kind, key, place, current }: Judged): Touch {
  return { kind, key, place, isAsPlanned: (state) => isSameState(state, current) };
}

const asRecorded = (thing: Judged): Thing => pick(thing, ['kind', 'key', 'place', 'before', 'after', 'kept']);
