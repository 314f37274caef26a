import { Feature } from '../../toolkit';
import { DecksModule } from '../decks/decks.module';
import { MediaModule } from '../media/media.module';
import { ReviewModule } from '../review/review.module';
import { StoreModule } from '../store/store.module';
import { AnkiSource } from './anki-source';
import { OwnRatingsService } from './own-ratings.service';
import { STUDY_TOOLSETS } from './source';
import { SourcesService } from './sources.service';
import { StoreSource } from './store-source';
import { StudyViewTool } from './study-view.tool';
import { StudyTool } from './study.tool';
import { ViewMediaService } from './view-media.service';

@Feature({
  toolsets: STUDY_TOOLSETS,
  imports: [DecksModule, MediaModule, ReviewModule, StoreModule],
  services: [AnkiSource, StoreSource, SourcesService, OwnRatingsService, ViewMediaService],
  tools: [StudyTool, StudyViewTool],
})
export class StudyModule {}
