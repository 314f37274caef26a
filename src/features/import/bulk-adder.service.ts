import { Injectable } from '@nestjs/common';
import type { Model } from '../../anki/actions/note-types';
import type { NewNote } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { HOUR_MS } from '../../anki/days';
import { cardOrdinals } from '../../content/template';
import { LostReplyError } from '../../errors';
import { DecksService, findDeck } from '../decks/decks.service';
import type { Change } from '../history/change';
import { asStored } from '../notes/note-checks';
import { NoteSender, type Sent } from '../notes/note-sender.service';
import { namedFields, type Draft } from './drafts';
import { inChunks, type Pace } from './pace';
import { OtherComputerError, PackageFiles } from './package-files.service';
import type { Problem } from './reading/types';

/** A draft that has passed every check. */
export interface Addition extends Draft {
  deck: string;
}

interface Added {
  problems: Problem[];
  remaining: number;
}

// The add-on redraws Anki's window for each note, which takes up to 16 ms.
const ADD_ON_CHUNK = 100;
const BULK_CHUNK = 2000;
const PACKAGE_FROM = 1000;

/** Adds many notes by the quickest way that is safe. */
@Injectable()
export class BulkAdder {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly sender: NoteSender,
    private readonly packages: PackageFiles,
  ) {}

  async add(notes: Addition[], pace: Pace, change: Change): Promise<Added> {
    const decks = [...new Set(notes.map((note) => note.deck))];
    await change.touch({ decks });
    const inBulk = await this.anki.supports('addNotesInBulk');
    const packaged = inBulk ? undefined : await this.addAsPackage(notes);
    if (packaged) {
      change.added({ wholeNotes: packaged });
      pace.progress(notes.length, notes.length);
      return { problems: [], remaining: notes.length - packaged.length };
    }

    await Promise.all(decks.map((deck) => this.anki.call('createDeck', { deck })));
    const problems: Problem[] = [];
    const remaining = await inChunks(notes, inBulk ? BULK_CHUNK : ADD_ON_CHUNK, pace, async (chunk) => {
      const requests = chunk.map(toNewNote);
      const sent = inBulk
        ? await this.sendInBulk(requests)
        : await this.sender.send(requests, await this.sender.recentIds());
      await change.addedSoFar({ wholeNotes: sent.flatMap(({ noteId }) => noteId ?? []) });
      sent.forEach(({ status, error = '' }, at) => {
        if (status === 'unknown')
          throw new LostReplyError(`${error} Repeating the import is safe: it skips what is in.`);
        if (status !== 'created') problems.push({ line: chunk[at]?.line ?? 0, reason: error });
      });
    });
    return { problems, remaining };
  }

  private async sendInBulk(notes: NewNote[]): Promise<Sent[]> {
    const ids = await this.anki.call('addNotesInBulk', { notes });
    return ids.map((noteId) => ({ status: 'created', noteId }));
  }

  /** The ids of the notes, or undefined when they must go one by one. */
  private async addAsPackage(notes: Addition[]): Promise<number[] | undefined> {
    const [first] = notes;
    const model = first && notes.length >= PACKAGE_FROM ? await this.modelToPackage(first, notes) : undefined;
    if (!first || !model) return undefined;

    const { newPackage } = await import('../../anki/apkg/new-package');
    const packaged = notes.map((note) => ({
      fields: note.fields.map(asStored),
      tags: note.tags,
      ordinals: cardOrdinals(note.noteType, namedFields(note)),
    }));
    const prepared = await newPackage(model, first.deck, packaged, await this.nextFreeId());
    try {
      return await this.packages.import(prepared);
    } catch (error) {
      if (!(error instanceof OtherComputerError)) throw error;
    } finally {
      prepared.close();
    }
  }

  /** Ids are times, and run a little ahead after many adds. Anki would move a taken one out of order. */
  private async nextFreeId(): Promise<number> {
    const query = 'added:1';
    const recent = await Promise.all([
      this.anki.call('findNotes', { query }),
      this.anki.call('findCards', { query }),
    ]);
    const now = Date.now();
    const near = recent.flat().filter((id) => id < now + HOUR_MS);
    return near.reduce((highest, id) => Math.max(highest, id), now) + 1;
  }

  /**
   * A package suits one note type going into a deck tree of its own. In an existing tree, its cards would
   * jump the queue of new cards, and Anki before 26.09 would blank the decks' descriptions.
   */
  private async modelToPackage({ deck, noteType }: Addition, notes: Addition[]): Promise<Model | undefined> {
    const isUniform = notes.every((note) => note.deck === deck && note.noteType === noteType);
    const isOwnTree = !findDeck(deck.split('::')[0] ?? deck, await this.decks.all());
    if (!isUniform || !isOwnTree || !(await this.anki.supports('findModelsByName'))) return undefined;
    const [model] = await this.anki.call('findModelsByName', { modelNames: [noteType.name] });
    // A template may send its cards to a deck of its own.
    return model?.tmpls.some((template) => template.did) ? undefined : model;
  }
}

function toNewNote(note: Addition): NewNote {
  const fields = namedFields({ noteType: note.noteType, fields: note.fields.map(asStored) });
  return {
    deckName: note.deck,
    modelName: note.noteType.name,
    fields,
    tags: note.tags,
    options: { allowDuplicate: true },
  };
}
