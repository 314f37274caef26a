import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { PlanningModule } from '../planning';
import { StoreModule } from '../store';
import { IMPORT_TOOLSETS, ImportNotesTool } from './import-notes.tool';
import { Importer } from './importer.service';
import { ListImporter } from './list-importer.service';
import { PackageImporter } from './package-importer.service';
import { PackageMatcher } from './package-matcher.service';
import { AddCardsTool } from './store/add-cards.tool';
import { StoreImporter } from './store/store-importer.service';

@Feature({
  toolsets: IMPORT_TOOLSETS,
  imports: [DecksModule, MediaModule, NoteTypesModule, NotesModule, PlanningModule, StoreModule],
  services: [Importer, ListImporter, PackageImporter, PackageMatcher, StoreImporter],
  tools: [AddCardsTool, ImportNotesTool],
})
export class ImportModule {}
