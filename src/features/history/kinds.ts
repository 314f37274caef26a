import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { parentName } from '../../anki/decks';
import { literal, noteIds } from '../../anki/search';
import { count, quote } from '../../toolkit';
import { CardStore } from '../store/card-store';
import { cardDecks } from './kinds/card-decks';
import { cardMarks } from './kinds/card-marks';
import { decks } from './kinds/decks';
import { fields } from './kinds/fields';
import { generatedCards } from './kinds/generated-cards';
import { media } from './kinds/media';
import { noteTypes } from './kinds/note-types';
import { notes } from './kinds/notes';
import { presets } from './kinds/presets';
import { schedules } from './kinds/schedules';
import { storeCards, writtenCard } from './kinds/store-cards';
import { wholeNotes } from './kinds/whole-notes';
import { groupBy, keysOf } from './lists';
import { NotePackages } from './note-packages';
import type { Places } from './records';
import type { Backup, Kind, KindName, Parts, Thing, Touches } from './things';

export type Named = Pick<Thing, 'kind' | 'key'>;

/** Every kind of thing that the journal can keep. */
@Injectable()
export class Kinds {
  /** In the order of restoring: a note needs its fields, and a file or deck goes only when nothing uses it. */
  readonly all: Record<KindName, Kind>;

  constructor(
    private readonly anki: AnkiClient,
    private readonly store: CardStore,
    packages: NotePackages,
  ) {
    this.all = {
      fields: fields(anki),
      noteTypes: noteTypes(anki),
      wholeNotes: wholeNotes(anki, packages),
      notes: notes(anki),
      generatedCards: generatedCards(anki),
      cardDecks: cardDecks(anki),
      cardMarks: cardMarks(anki),
      schedules: schedules(anki, packages, { erasesMemory: false }),
      resets: schedules(anki, packages, { erasesMemory: true }),
      presets: presets(anki),
      media: media(anki),
      decks: decks(anki),
      storeCards: storeCards(store),
    };
  }

  /** Each thing with the state that it has now. */
  async read<T extends Named>(
    things: T[],
    backupFor?: (kind: KindName) => Backup<unknown, unknown>,
  ): Promise<Map<T, Parts | null>> {
    const reading = [...groupBy(things, ({ kind }) => kind)].map(async ([kind, group]) => {
      const states = await this.all[kind].read(keysOf(group), backupFor?.(kind));
      return group.map((thing, i) => [thing, states[i] ?? null] as const);
    });
    return new Map((await Promise.all(reading)).flat());
  }

  /** Tells `listener` what each write to the store found and left. Returns a stop. */
  afterEachStoreWrite(listener: (written: Thing, place: string) => void): () => void {
    return this.store.afterEachWrite((write) => listener(writtenCard(write), this.store.place));
  }

  /** A collection is known by its media folder, whose path holds the profile's name. */
  collection(): Promise<string> {
    return this.anki.call('getMediaDirPath');
  }

  /** Where the things live. */
  async placesOf(things: Named[]): Promise<Places> {
    const places: Places = {};
    if (things.some(isInStore)) places.store = this.store.place;
    if (!things.every(isInStore)) places.anki = await this.collection();
    return places;
  }

  label({ kind, key }: Named): string {
    const name: unknown = typeof key === 'object' && key && 'field' in key ? key.field : key;
    return `${this.all[kind].noun} ${quote(name)}`;
  }

  /** Such as "3 notes, 1 deck". */
  tally(things: Named[]): string {
    const byNoun = groupBy(things, ({ kind }) => this.all[kind].noun);
    const counts = [...byNoun].map(([noun, group]) => noun && count(new Set(keysOf(group)).size, noun));
    return counts.filter(Boolean).join(', ');
  }
}

export const isInStore = ({ kind }: Named): boolean => kind === 'storeCards';

/** The things that a write names, and those that they imply. */
export function namedBy(touches: Touches): Named[] {
  const { notes = [], noteTypes = [], generatedCards = [], decks = [] } = touches;
  const whole: Touches = {
    ...touches,
    decks: decks.flatMap(withParents),
    generatedCards: [
      ...generatedCards,
      ...(notes.length > 0 ? [noteIds(notes)] : []),
      ...noteTypes.map((name) => literal('note', name)),
    ],
  };
  return Object.entries(whole as Record<KindName, unknown[] | undefined>).flatMap(([kind, keys = []]) =>
    keys.map((key) => ({ kind: kind as KindName, key })),
  );
}

function withParents(deck: string): string[] {
  const parent = parentName(deck);
  return parent === undefined ? [deck] : [...withParents(parent), deck];
}
