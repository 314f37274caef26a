import type { Type } from '@nestjs/common';
import { SOURCES } from '../collection';
import type { Settings } from '../config/settings';
import type { Toolset } from '../config/variables';
import { AnswersModule } from '../features/answers';
import { AuditModule } from '../features/audit';
import { CardTextModule } from '../features/card-text';
import { CardsModule } from '../features/cards';
import { DecksModule } from '../features/decks';
import { DocumentsModule } from '../features/documents';
import { ExportModule } from '../features/export';
import { GuiModule } from '../features/gui';
import { ImportModule } from '../features/import';
import { MatchingModule } from '../features/matching';
import { MediaModule } from '../features/media';
import { MoveModule } from '../features/move';
import { NoteTypesModule } from '../features/note-types';
import { NotesModule } from '../features/notes';
import { OrganizeModule } from '../features/organize';
import { PlanningModule } from '../features/planning';
import { PresetsModule } from '../features/presets';
import { ReviewModule } from '../features/review';
import { SrsModule } from '../features/srs';
import { StatsModule } from '../features/stats';
import { StatusModule } from '../features/status';
import { SyncModule } from '../features/sync';
import { TagsModule } from '../features/tags';
import { UndoModule } from '../features/undo';
import { ViewsModule } from '../features/views';
import { definitionOf, type ListedTool, optionsOf } from '../toolkit';

/** In the order that their tools are listed. */
export const FEATURES: Type[] = [
  AnswersModule,
  CardTextModule,
  ReviewModule,
  CardsModule,
  ViewsModule,
  SyncModule,
  PresetsModule,
  DecksModule,
  OrganizeModule,
  NotesModule,
  MatchingModule,
  TagsModule,
  MediaModule,
  NoteTypesModule,
  StatsModule,
  PlanningModule,
  AuditModule,
  GuiModule,
  StatusModule,
  SrsModule,
  DocumentsModule,
  ImportModule,
  ExportModule,
  MoveModule,
  UndoModule,
];

/** The tools that `--toolsets` asks for. `store` alone lists all that the store can serve. */
export function listedTools(settings: Settings): ListedTool[] {
  return FEATURES.map(optionsOf).flatMap((feature) =>
    feature.tools.flatMap((type) => {
      const definition = { toolsets: feature.toolsets, needs: feature.needs, ...definitionOf(type) };
      const { toolsets, needs, isSourceless } = definition;
      const isChosen = (toolset: Toolset | 'all'): boolean => toolset === 'all' || toolsets.includes(toolset);
      const forAnki =
        needs !== 'plain cards' && settings.toolsets.some((each) => each !== 'store' && isChosen(each));
      // Beside Anki's toolsets, `store` adds only its own tools. Any other would write there while its neighbours write to Anki.
      const isListed = settings.toolsets.some(isChosen) || (!settings.usesAnki && !needs && !isSourceless);
      if (!isListed || (needs === 'windows' && settings.collection)) return [];
      return {
        type,
        definition,
        sources: SOURCES.filter((each) => (each === 'anki' ? forAnki : settings.usesStore)),
      };
    }),
  );
}
