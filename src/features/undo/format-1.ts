import { type Collection, type CardValues, findName } from '../../collection';
import { partsNamed, valuesNamed, withStates } from '../../journal';
import type { ChangeRecord, Parts, Thing } from '../../journal';
import { type FieldTexts, withText } from '../note-types';

// Journal format 1 knew decks and note types by name, and gave a schedule the shape of the link that read it.

type Ids = Record<'decks' | 'noteTypes', (name: unknown) => number>;

/** A record's things in today's format. The file stays as it is. */
export async function fromFormat1(
  collection: Collection,
  { things, places }: ChangeRecord,
): Promise<Thing[]> {
  if (!places.anki) return things;
  const [decks, noteTypes] = await Promise.all([
    collection.call('deckNamesAndIds'),
    collection.call('modelNamesAndIds'),
  ]);
  // Nothing has the id 0.
  const idIn = (ids: Record<string, number>) => (name: unknown) =>
    ids[findName(String(name), Object.keys(ids)) ?? ''] ?? 0;
  return things.flatMap((thing) => upgrade(thing, { decks: idIn(decks), noteTypes: idIn(noteTypes) }));
}

function upgrade(thing: Thing, ids: Ids): Thing | Thing[] {
  switch (thing.kind) {
    case 'decks':
    case 'noteTypes':
      return {
        ...withStates(thing, (state) => ({ ...state, name: thing.key })),
        key: ids[thing.kind](thing.key),
      };
    case 'cardDecks':
      return withStates(thing, ({ deck }) => ({ deck: { id: ids.decks(deck), name: deck } }));
    case 'wholeNotes':
      return withStates(thing, (state) => {
        const name = state['note type'];
        return { ...state, 'note type': { id: ids.noteTypes(name), name } };
      });
    case 'notes':
      return Object.entries({ field: 'noteFields', tag: 'noteTags' }).map(([prefix, kind]) => ({
        ...withStates(thing, (state) => partsNamed(prefix, valuesNamed(prefix, state))),
        kind,
      }));
    case 'fields':
      return upgradeField(thing, ids);
    case 'schedules':
    case 'resets':
      return upgradeSchedule(thing);
    default:
      return thing;
  }
}

/** Each note's text was a part. */
function upgradeField(thing: Thing, ids: Ids): Thing {
  const { noteType, field } = thing.key as { noteType: string; field: string };
  const textsIn = (state: Parts | null): FieldTexts =>
    valuesNamed<string>('note', state ?? {})
      .map(([id, text]): [number, string] => [Number(id), text])
      .sort(([a], [b]) => a - b);
  const rewrite = (state: Parts): Parts => ({
    name: field,
    'use in templates': state['use in templates'],
    ...textsIn(state).reduce(withText, { text: '' }),
  });
  return {
    ...withStates(thing, rewrite),
    key: { noteType: ids.noteTypes(noteType), field },
    kept: [textsIn(thing.before)],
  };
}

/** From the engine, `schedule` held the details too, and the due value at home. */
function upgradeSchedule(thing: Thing): Thing {
  const { memory_state, ...salvaged } = (thing.kept ?? {}) as { memory_state?: Record<string, number> };
  if (!Object.hasOwn(thing.before?.schedule ?? {}, 'memory')) {
    const memory = memory_state && { memory: [memory_state.stability, memory_state.difficulty] };
    return { ...thing, kept: { ...salvaged, ...memory } };
  }
  return withStates(thing, (state) => {
    const { type, queue, due, ivl, factor, reps, lapses, left, ...details } = state.schedule as CardValues;
    const lent = details.lent as { due: number } | undefined;
    return {
      ...state,
      schedule: { type, queue, due: lent?.due ?? due, ivl, factor, reps, lapses, left },
      details: { ...details, ...(lent && { due }) },
    };
  });
}
