import { Injectable } from '@nestjs/common';
import { intersection, isEqual, isSubset, range } from 'es-toolkit';
import { z } from 'zod';
import { Collection, dateOfDay, dayOf, dayOfDate } from '../../collection';
import { HomeFile } from '../../config/home-file';
import { Settings } from '../../config/settings';
import { defineKind, Kinds } from '../../journal';

const VERSION = 1;
/** So long after its end, the undo of a break still finds it. */
const KEPT_DAYS = 90;

const plannedBreak = z.object({ from: z.iso.date(), to: z.iso.date(), decks: z.array(z.number()) });
export type Break = z.output<typeof plannedBreak>;

/** The breaks of each collection, by what `identify` gives. */
const file = new HomeFile(
  'breaks.json',
  z.object({
    version: z.literal(VERSION),
    collections: z.record(z.string(), z.array(plannedBreak)),
  }),
);

/** The breaks that were planned. Anki has no place for them, and a later plan must not fill their days. */
@Injectable()
export class Breaks {
  readonly kind = defineKind<Break, { name: string }>({
    ...{ name: 'breaks', noun: 'break', stage: 'schedules' },
    read: async (collection, keys) => {
      const all = await this.all(collection);
      return keys.map((key) => (includes(all, key) ? { name: `${key.from} to ${key.to}` } : null));
    },
    restore: (collection, steps) =>
      this.change(collection, {
        add: steps.filter(({ target }) => target).map(({ key }) => key),
        remove: steps.map(({ key }) => key),
      }),
  });

  constructor(
    private readonly settings: Settings,
    kinds: Kinds,
  ) {
    kinds.register([this.kind]);
  }

  async all(collection: Collection): Promise<Break[]> {
    const [collections, name] = await Promise.all([this.read(), collection.identify()]);
    return collections[name] ?? [];
  }

  async change(collection: Collection, { add, remove }: { add: Break[]; remove: Break[] }): Promise<void> {
    const name = await collection.identify();
    const collections = await this.read();
    const oldest = dateOfDay(dayOf(Date.now(), 0) - KEPT_DAYS);
    const kept = (collections[name] ?? []).filter(
      (each) => each.to >= oldest && !includes([...add, ...remove], each),
    );
    collections[name] = [...kept, ...add];
    await file.write(this.settings, { version: VERSION, collections });
  }

  private async read(): Promise<Record<string, Break[]>> {
    return (await file.read(this.settings))?.collections ?? {};
  }
}

/** The days from today on that are off for any of these decks. */
export function daysOff(breaks: Break[], decks: number[], today: number): Set<number> {
  const concerning = breaks.filter((each) => intersection(each.decks, decks).length > 0);
  const days = concerning.flatMap(({ from, to }) =>
    range(dayOfDate(from) - today, dayOfDate(to) - today + 1),
  );
  return new Set(days.filter((day) => day >= 0));
}

/** A break that overlaps an earlier one for the same decks is that one with its dates corrected. */
export function replacedBy(next: Break, breaks: Break[]): Break[] {
  return breaks.filter(
    ({ from, to, decks }) => from <= next.to && to >= next.from && isSubset(next.decks, decks),
  );
}

const includes = (breaks: Break[], wanted: Break): boolean => breaks.some((each) => isEqual(each, wanted));
