import { Feature } from '../../toolkit';
import { DecksModule } from '../decks/decks.module';
import { MediaModule } from '../media/media.module';
import { NoteTypesModule } from '../note-types/note-types.module';
import { AddNoteTool } from './add-note.tool';
import { AddNotesTool } from './add-notes.tool';
import { AddOcclusionTool } from './add-occlusion.tool';
import { DeleteNotesTool } from './delete-notes.tool';
import { FindNotesTool } from './find-notes.tool';
import { NoteAdder } from './note-adder.service';
import { NoteEditor } from './note-editor.service';
import { NoteSender } from './note-sender.service';
import { NotesInfoTool } from './notes-info.tool';
import { NotesService } from './notes.service';
import { SimilarNotes } from './similar-notes.service';
import { UpdateNoteFieldsTool } from './update-note-fields.tool';

@Feature({
  toolsets: ['notes', 'anki'],
  imports: [DecksModule, MediaModule, NoteTypesModule],
  services: [NotesService, NoteAdder, NoteEditor, NoteSender, SimilarNotes],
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
