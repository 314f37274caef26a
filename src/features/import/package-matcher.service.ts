import { Injectable } from '@nestjs/common';
import {
  AnkiClient,
  eachNote,
  eachNoteOfTypes,
  FIELD_SEPARATOR,
  fieldsOf,
  OtherComputerError,
  withExported,
} from '../../anki';
import type { Model, NoteInfo, NoteRow, PackageNoteType } from '../../anki';
import { comparable, KnownNotes } from '../notes';

/** A note type of the package, beside the collection's. */
export interface Pairing {
  theirs: PackageNoteType;
  /** The collection's type with the same id. */
  ours?: Model;
  /** Anki would merge the two, altering the user's type and forcing a one-way sync. */
  clashes: boolean;
}

export interface Matches {
  /** By the id of the package's type. */
  pairings: Map<number, Pairing>;
  /** The package's notes whose fields all match one of the user's. */
  equal: Set<NoteRow>;
  /** Those that the user has in another wording, each with the id of the user's note. */
  edited: Map<NoteRow, number>;
}

/** Finds what the collection already has of a package. */
@Injectable()
export class PackageMatcher {
  constructor(private readonly anki: AnkiClient) {}

  async match(notes: NoteRow[], noteTypes: PackageNoteType[]): Promise<Matches> {
    const models = await this.anki.call('findModelsByName', {
      modelNames: await this.anki.call('modelNames'),
    });
    const pairings = new Map(noteTypes.map((theirs) => [theirs.id, pair(theirs, models)]));
    const own = await this.readCandidates(
      notes,
      models.filter((model) => isAmong(model, noteTypes)),
    );
    const known = new KnownNotes<true>();
    for (const note of own.values()) known.add(fieldsOf(note), true);

    const equal = new Set(notes.filter((note) => known.withAllFields(note.flds.split(FIELD_SEPARATOR))));
    const others = notes.filter((note) => !equal.has(note));
    const edited = await this.findInOtherTypes(others, own, pairings);
    // Programs that make decks count ids up from the clock, so an id alone proves nothing.
    for (const note of others) if (hasSameFront(note, own.get(note.id))) edited.set(note, note.id);
    return { pairings, equal, edited };
  }

  /** The user's notes of these types, and any others that share an id with one of the package's. */
  private async readCandidates(notes: NoteRow[], related: Model[]): Promise<Map<number, NoteInfo>> {
    const own = new Map<number, NoteInfo>();
    for await (const note of eachNoteOfTypes(
      this.anki,
      related.map(({ id }) => id),
    ))
      own.set(note.noteId, note);
    const everyId = new Set(await this.anki.call('findNotes', { query: 'deck:*' }));
    const sameId = notes.map(({ id }) => id).filter((id) => everyId.has(id) && !own.has(id));
    for await (const note of eachNote(this.anki, sameId)) own.set(note.noteId, note);
    return own;
  }

  /**
   * Anki knows a note by its guid. When the package has it in another type, Anki changes the type of the
   * user's note, however old the package's copy. Only an export shows guids, so just those at risk are read.
   */
  private async findInOtherTypes(
    notes: NoteRow[],
    own: Map<number, NoteInfo>,
    pairings: Map<number, Pairing>,
  ): Promise<Map<NoteRow, number>> {
    const clashing = [...pairings.values()].filter(({ clashes }) => clashes).map(({ ours }) => ours?.name);
    const retyped = notes.filter(
      ({ id, mid }) => own.has(id) && own.get(id)?.modelName !== pairings.get(mid)?.ours?.name,
    );
    const ofClashingType = [...own.values()].filter((note) => clashing.includes(note.modelName));
    const atRisk = new Set([...retyped.map(({ id }) => id), ...ofClashingType.map(({ noteId }) => noteId)]);
    if (notes.length === 0 || atRisk.size === 0) return new Map();
    try {
      const exported = await withExported(this.anki, { notes: [...atRisk] }, (copy) => copy.notes());
      const idByGuid = new Map(exported.map(({ guid, id }) => [guid, id]));
      return new Map(
        notes.filter(({ guid }) => idByGuid.has(guid)).map((note) => [note, idByGuid.get(note.guid) ?? 0]),
      );
    } catch (error) {
      if (!(error instanceof OtherComputerError)) throw error;
      return new Map(notes.filter(({ id }) => atRisk.has(id)).map((note) => [note, note.id]));
    }
  }
}

function pair(theirs: PackageNoteType, models: Model[]): Pairing {
  const ours = models.find((model) => model.id === theirs.id);
  const hasAll = (names: string[], parts: { name: string }[]): boolean =>
    names.every((name) => parts.some((part) => part.name === name));
  const clashes = !!ours && !(hasAll(theirs.fields, ours.flds) && hasAll(theirs.templates, ours.tmpls));
  return { theirs, ours, clashes };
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
