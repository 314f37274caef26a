import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit';
import { AnkiClient, type NoteEdit, type NoteInfo, type NoteType } from '../../anki';
import { Rewordings } from '../answers';
import { NoteTypesService } from '../note-types';
import { writeFields } from './note-fields.kind';
import { SimilarNotes } from './similar-notes.service';

/** What the tools that edit many notes share. */
@Injectable()
export class BulkEditor {
  constructor(
    private readonly anki: AnkiClient,
    private readonly types: NoteTypesService,
    private readonly similar: SimilarNotes,
    private readonly rewordings: Rewordings,
  ) {}

  /** Gives a function that reads each note type once. */
  typeReader(): (note: NoteInfo) => Promise<NoteType> {
    const byName = memoize((name: string) => this.types.getExactly(name));
    return ({ modelName }) => byName(modelName);
  }

  write(edits: NoteEdit[]): Promise<void> {
    for (const edit of edits) this.similar.forget(edit.id);
    return this.rewordings.around(edits, () => writeFields(this.anki, edits));
  }
}
