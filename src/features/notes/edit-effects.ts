import type { NoteInfo, NoteType } from '../../anki';
import { BlankCards } from '../note-types';
import { AnkiHubProtection } from '../tags';
import { type Fields, valuesOf } from './note-checks';

/** What an edit of fields brings with it. Every tool that edits fields shows it each note. */
export class EditEffects {
  readonly blanks = new BlankCards();
  readonly protection = new AnkiHubProtection();

  see(note: NoteInfo, type: NoteType, changed: Fields): void {
    const fields = valuesOf(note);
    this.blanks.see(note, { type, fields }, { type, fields: { ...fields, ...changed } });
    this.protection.see(note, Object.keys(changed));
  }
}
