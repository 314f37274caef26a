import { Feature } from '../../toolkit';
import { DecksModule } from '../decks/decks.module';
import { MediaModule } from '../media/media.module';
import { NoteTypesModule } from '../note-types/note-types.module';
import { NotesModule } from '../notes/notes.module';
import { StoreModule } from '../store/store.module';
import { BulkAdder } from './bulk-adder.service';
import { ExportNotesTool } from '../export/export-notes.tool';
import { Exporter } from '../export/exporter.service';
import { ImportNotesTool } from './import-notes.tool';
import { Importer } from './importer.service';
import { ListImporter } from './list-importer.service';
import { AnkiCards } from '../move/anki-cards.service';
import { ToAnki } from '../move/to-anki.service';
import { ToStore } from '../move/to-store.service';
import { NoteReader } from './note-reader.service';
import { PackageFiles } from './package-files.service';
import { PackageImporter } from './package-importer.service';
import { PackageMatcher } from './package-matcher.service';
import { TransferCardsTool } from '../move/transfer-cards.tool';

@Feature({
  toolsets: ['transfer', 'anki'],
  imports: [DecksModule, MediaModule, NoteTypesModule, NotesModule, StoreModule],
  services: [
    ...[
      Importer,
      ListImporter,
      PackageImporter,
      PackageMatcher,
      BulkAdder,
      Exporter,
      NoteReader,
      PackageFiles,
    ],
    ...[AnkiCards, ToAnki, ToStore],
  ],
  tools: [ImportNotesTool, ExportNotesTool, TransferCardsTool],
})
export class TransferModule {}
