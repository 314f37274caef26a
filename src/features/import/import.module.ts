import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { FilesModule } from '../files';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { PlanningModule } from '../planning';
import { ImportNotesTool } from './import-notes.tool';
import { Importer } from './importer.service';
import { ListImporter } from './list-importer.service';
import { PackageImporter } from './package-importer.service';
import { PackageMatcher } from './package-matcher.service';

@Feature({
  toolsets: ['transfer', 'anki'],
  imports: [FilesModule, DecksModule, MediaModule, NoteTypesModule, NotesModule, PlanningModule],
  services: [Importer, ListImporter, PackageImporter, PackageMatcher],
  tools: [ImportNotesTool],
})
export class ImportModule {}
