import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { ReadingModule } from '../reading';
import { AddNoteTool } from './add-note.tool';
import { AddNotesTool } from './add-notes.tool';
import { AddOcclusionTool } from './add-occlusion.tool';
import { DeleteNotesTool } from './delete-notes.tool';
import { notesOnTheWay } from './expected-notes.kind';
import { FindNotesTool } from './find-notes.tool';
import { NoteAdder } from './note-adder.service';
import { NoteEditor } from './note-editor.service';
import { noteFields } from './note-fields.kind';
import { NoteSender } from './note-sender.service';
import { NotesInfoTool } from './notes-info.tool';
import { SimilarNotes } from './similar-notes.service';
import { UpdateNoteFieldsTool } from './update-note-fields.tool';
import { wholeNotes } from './whole-notes.kind';

@Feature({
  toolsets: ['notes', 'anki'],
  imports: [DecksModule, MediaModule, NoteTypesModule, ReadingModule],
  services: [NoteAdder, NoteEditor, NoteSender, SimilarNotes],
  kinds: [wholeNotes, notesOnTheWay, noteFields],
  tools: [
    AddNoteTool,
    AddNotesTool,
    FindNotesTool,
    NotesInfoTool,
    UpdateNoteFieldsTool,
    DeleteNotesTool,
    AddOcclusionTool,
  ],
})
export class NotesModule {}
