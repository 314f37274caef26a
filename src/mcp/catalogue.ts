import type { Type } from '@nestjs/common';
import type { Settings } from '../config/settings';
import { DecksModule } from '../features/decks/decks.module';
import { EngineModule } from '../features/presets/presets.module';
import { ReviewModule } from '../features/review/review.module';
import { HistoryModule } from '../features/history/history.module';
import { SyncModule } from '../features/sync/sync.module';
import { StoreModule } from '../features/store/store.module';
import { TagsModule } from '../features/tags/tags.module';
import { MediaModule } from '../features/media/media.module';
import { NoteTypesModule } from '../features/note-types/note-types.module';
import { NotesModule } from '../features/notes/notes.module';
import { StatsModule } from '../features/stats/stats.module';
import { GuiModule } from '../features/gui/gui.module';
import { StatusModule } from '../features/status/status.module';
import { TransferModule } from '../features/import/import.module';
import { StudyModule } from '../features/views/study.module';
import { optionsOf } from '../toolkit/feature';
import { definitionOf, type ToolHandler } from '../toolkit/tool';

/** In the order that their tools are listed. */
export const FEATURES: Type[] = [
  // One line for each feature.
  ReviewModule,
  StudyModule,
  SyncModule,
  EngineModule,
  DecksModule,
  NotesModule,
  TagsModule,
  MediaModule,
  NoteTypesModule,
  StatsModule,
  GuiModule,
  StatusModule,
  StoreModule,
  TransferModule,
  HistoryModule,
];

export function listedTools(settings: Settings): Type<ToolHandler>[] {
  const mode = settings.collection ? 'collection' : 'desktop';
  return FEATURES.map(optionsOf).flatMap((feature) =>
    feature.tools.filter((tool) => {
      const { only = mode, toolsets = feature.toolsets } = definitionOf(tool);
      return (
        only === mode && settings.toolsets.some((chosen) => chosen === 'all' || toolsets.includes(chosen))
      );
    }),
  );
}
