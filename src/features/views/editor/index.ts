import { BroughtFiles } from './brought-files.service';
import { EditorDesk } from './editor-desk.service';
import { NoteReader } from './note-reader.service';
import { NoteSaver } from './note-saver.service';
import { Previews } from './previews.service';

export { EditorDesk };
export const EDITOR_SERVICES = [BroughtFiles, EditorDesk, NoteReader, NoteSaver, Previews];
