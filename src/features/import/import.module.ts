import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { StoreModule } from '../store';
import { IMPORT_TOOLSETS, ImportNotesTool } from './import-notes.tool';
import { Importer } from './importer.service';
import { ListImporter } from './list-importer.service';
import { PackageImporter } from './package-importer.service';
import { PackageMatcher } from './package-matcher.service';
import { StoreImporter } from './store/store-importer.service';

@Feature({
  toolsets: IMPORT_TOOLSETS,
  imports: [DecksModule, MediaModule, NoteTypesModule, NotesModule, StoreModule],
  services: [Importer, ListImporter, PackageImporter, PackageMatcher, StoreImporter],
  tools: [ImportNotesTool],
})
export class ImportModule {}
