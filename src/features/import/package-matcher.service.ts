import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { Collection, eachNote, eachNoteOfTypes, FIELD_SEPARATOR, fieldsOf } from '../../collection';
import type { AnkiPackage, Model, NoteInfo, NoteRow, Overlap, PackageNoteType } from '../../collection';
import { comparable, KnownNotes } from '../notes';

/** A note type of the package, beside the collection's. */
export interface Pairing {
  theirs: PackageNoteType;
  /** The id to import it under: of a type of the user's that holds its notes as it stands, or else a free one. */
  id: number;
  isOurs: boolean;
}

export interface Matches {
  /** By the id of the package's type. */
  pairings: Map<number, Pairing>;
  /** The package's notes whose fields all match one of the user's. */
  equal: Set<NoteRow>;
  /** Those that the user has in another wording, each with the id of the user's note. */
  edited: Map<NoteRow, number>;
  /** Null where Anki could not show it. */
  overlap: Overlap | null;
}

/** Finds what the collection already has of a package. */
@Injectable()
export class PackageMatcher {
  constructor(private readonly collection: Collection) {}

  async match(notes: NoteRow[], { catalogue }: AnkiPackage): Promise<Matches> {
    const noteTypes = catalogue.noteTypes();
    const models = await this.collection.call('findModelsByName', {
      modelNames: await this.collection.call('modelNames'),
    });
    const pairings = new Map(
      noteTypes.map((theirs) => [theirs.id, pair(theirs, catalogue.definition(theirs).type === 1, models)]),
    );
    const own = await this.readCandidates(
      notes,
      models.filter((model) => isAmong(model, noteTypes)),
    );
    const known = new KnownNotes<true>();
    for (const note of own.values()) known.add(fieldsOf(note), true);

    const isKnown = ({ flds }: NoteRow): boolean => !!known.withAllFields(flds.split(FIELD_SEPARATOR));
    const equal = new Set(notes.filter(isKnown));
    const others = notes.filter((note) => !equal.has(note));
    // Anki knows a note by its guid. Given one of the user's, it would change that note's type and add cards to it.
    const guids = others.map(({ guid }) => guid);
    const overlap =
      guids.length > 0
        ? await this.collection.call('packageOverlap', { guids })
        : { notes: [], descriptions: [] };
    const unread = (overlap?.notes ?? []).flatMap((id) => (id === null || own.has(id) ? [] : id));
    for await (const note of eachNote(this.collection, unread)) known.add(fieldsOf(note), true);

    const edited = new Map<NoteRow, number>();
    for (const [at, note] of others.entries()) {
      // Programs that make decks count ids up from the clock, so an id alone proves nothing.
      const id = overlap?.notes[at] ?? (hasSameFront(note, own.get(note.id)) ? note.id : undefined);
      if (id === undefined) continue;
      if (isKnown(note)) equal.add(note);
      else edited.set(note, id);
    }
    return { pairings, equal, edited, overlap };
  }

  /** The user's notes of these types, and any others that share an id with one of the package's. */
  private async readCandidates(notes: NoteRow[], related: Model[]): Promise<Map<number, NoteInfo>> {
    const own = new Map<number, NoteInfo>();
    for await (const note of eachNoteOfTypes(
      this.collection,
      related.map(({ id }) => id),
    ))
      own.set(note.noteId, note);
    const everyId = new Set(await this.collection.call('findNotes', { query: 'deck:*' }));
    const sameId = notes.map(({ id }) => id).filter((id) => everyId.has(id) && !own.has(id));
    for await (const note of eachNote(this.collection, sameId)) own.set(note.noteId, note);
    return own;
  }
}

/** Anki merges a type into the user's of the same id, which alters that one unless it has all that is needed. */
function pair(theirs: PackageNoteType, isCloze: boolean, models: Model[]): Pairing {
  const hasAll = (names: string[], parts: { name: string }[]): boolean =>
    names.every((name) => parts.some((part) => part.name === name));
  const fits = (ours: Model): boolean =>
    (ours.type === 1) === isCloze &&
    hasAll(theirs.fields, ours.flds) &&
    hasAll(theirs.templates, ours.tmpls) &&
    // The merge would also swallow each copy of the type that an earlier import made, and retype its notes.
    !models.some(({ id, originalId }) => id !== ours.id && originalId === ours.id);

  for (let id = theirs.id, spare = spareId(theirs); ; id = spare++) {
    const ours = models.find((model) => model.id === id);
    if (!ours || fits(ours)) return { theirs, id, isOurs: !!ours };
  }
}

/** Always the same number for the same type, so that a later import finds it again. */
function spareId(type: PackageNoteType): number {
  const definition = JSON.stringify(omit(type, ['templateIds']));
  return createHash('sha256').update(definition).digest().readUIntBE(0, 5);
}

/** Anki adds a plus to the name of an imported type when that name is taken. */
function isAmong(model: Model, noteTypes: PackageNoteType[]): boolean {
  const stem = (name: string): string => name.replace(/\++$/, '');
  return noteTypes.some(({ id, name }) => id === model.id || stem(name) === stem(model.name));
}

function hasSameFront(note: NoteRow, own?: NoteInfo): boolean {
  return (
    !!own && comparable(fieldsOf(own)[0] ?? '') === comparable(note.flds.split(FIELD_SEPARATOR)[0] ?? '')
  );
}
