import { Injectable } from '@nestjs/common';
import { chunk, groupBy, partition, uniqBy } from 'es-toolkit';
import { type Collection, Collections } from '../collection';
import { ConfigError } from '../errors';
import { allEnded, mapYielding } from '../event-loop';
import { count, quote } from '../wording';
import {
  type Backup,
  identity,
  keysOf,
  type Kind,
  type Named,
  type Parts,
  placedIn,
  sourceOf,
  STAGES,
  type Thing,
} from './things';

// Anki's window is frozen while it answers, so it gets to breathe between pages.
const THINGS_PER_READ = 2000;

/** The kinds that features have registered. */
@Injectable()
export class Kinds {
  readonly all = new Map<string, Kind>();

  constructor(private readonly collections: Collections) {}

  register(kinds: Kind[]): void {
    for (const kind of kinds) this.all.set(kind.name, kind);
  }

  get(name: string): Kind {
    const kind = this.all.get(name);
    if (!kind) throw new ConfigError(`This ankimcp cannot undo a change of ${quote(name)}. Update ankimcp.`);
    return kind;
  }

  collectionOf([first = {}]: Pick<Named, 'place'>[]): Collection {
    return this.collections.get(sourceOf(first));
  }

  /** The things by their kind and collection, in the order of restoring. */
  group<T extends Named>(things: T[]): [Kind, T[]][] {
    return Object.values(groupBy(things, ({ kind, place }) => (place ? `${place} ${kind}` : kind)))
      .map((group): [Kind, T[]] => [this.get((group[0] as T).kind), group])
      .sort(([a], [b]) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));
  }

  /** Each thing with the state that it has now. */
  async read<T extends Named>(
    things: T[],
    backupFor?: (sample: Named) => Backup,
    afterPage?: () => Promise<void>,
  ): Promise<Map<T, Parts | null>> {
    const states = new Map<T, Parts | null>();
    const reading = this.group(things).map(async ([kind, group]) => {
      for (const page of chunk(group, THINGS_PER_READ)) {
        const found = await kind.read(this.collectionOf(page), keysOf(page), backupFor?.(page[0] as T));
        page.forEach((thing, i) => states.set(thing, found[i] ?? null));
        await afterPage?.();
      }
    });
    await allEnded(reading);
    return states;
  }

  /** Recorded things in today's terms, each with the state that it has now. */
  async revisit(things: Thing[]): Promise<(Thing & { current: Parts | null })[]> {
    const locating = this.group(things).map(async ([kind, group]) => {
      const collection = this.collectionOf(group);
      return kind.locate ? placedIn(collection.source, await kind.locate(collection, group)) : group;
    });
    // A thing that was only expected gives way to the same one, seen after the write.
    const [seen, unseen] = partition(
      (await Promise.all(locating)).flat(),
      ({ after }) => after !== undefined,
    );
    const located = unseen.length > 0 ? uniqBy(seen.concat(unseen), identity) : seen;
    const states = await this.read(located);
    return mapYielding(located, (thing) => {
      const current = states.get(thing) ?? null;
      return { ...((current && this.get(thing.kind).align?.(thing, current)) ?? thing), current };
    });
  }

  /** Such as `deck "Spanish"` or `note 1798195136030`. */
  label({ kind, key, current, before, after }: Thing & { current: Parts | null }): string {
    return `${this.get(kind).noun} ${quote(current?.name ?? before?.name ?? after?.name ?? key)}`;
  }

  /** Such as "3 notes, 1 deck". */
  tally(things: Named[]): string {
    const byNoun = Object.entries(groupBy(things, ({ kind }) => this.get(kind).noun ?? ''));
    const counts = byNoun
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([noun, group]) => noun && count(new Set(keysOf(group)).size, noun));
    return counts.filter(Boolean).join(', ');
  }
}
