import { Feature } from '../../toolkit';
import { CardsModule } from '../cards';
import { DecksModule } from '../decks';
import { ExportModule } from '../export';
import { ImportModule } from '../import';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { PlanningModule } from '../planning';
import { CardTextModule } from '../card-text';
import { ReviewModule } from '../review';
import { StoreModule } from '../store';
import { UndoModule } from '../undo';
import { AnkiSource } from './anki-source';
import { KeptSittings } from './kept-sittings';
import { ProgressService } from './progress.service';
import { Approver } from './proposal/approver.service';
import { Drafter } from './proposal/drafter.service';
import { Proposals } from './proposal/proposals.service';
import { ProposeNotesTool } from './proposal/propose-notes.tool';
import { STUDY_TOOLSETS } from './source';
import { SourcesService } from './sources.service';
import { StoreFiles } from './store-files.service';
import { StoreList } from './store-list.service';
import { StoreSource } from './store-source';
import { StudyViewTool } from './study-view.tool';
import { StudyTool } from './study.tool';
import { ViewMediaService } from './view-media.service';
import { ViewWrites } from './view-writes.service';

@Feature({
  toolsets: STUDY_TOOLSETS,
  imports: [
    CardsModule,
    DecksModule,
    ExportModule,
    ImportModule,
    MediaModule,
    NoteTypesModule,
    NotesModule,
    PlanningModule,
    CardTextModule,
    ReviewModule,
    StoreModule,
    UndoModule,
  ],
  services: [
    Approver,
    Drafter,
    Proposals,
    AnkiSource,
    StoreSource,
    SourcesService,
    KeptSittings,
    ViewWrites,
    ViewMediaService,
    StoreList,
    StoreFiles,
    ProgressService,
  ],
  tools: [StudyTool, StudyViewTool, ProposeNotesTool],
})
export class ViewsModule {}
