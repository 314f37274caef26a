import type { Type } from '@nestjs/common';
import type { Settings } from '../config/settings';
import { AnswersModule } from '../features/answers';
import { AuditModule } from '../features/audit';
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
import { CardTextModule } from '../features/card-text';
import { ReviewModule } from '../features/review';
import { StatsModule } from '../features/stats';
import { StatusModule } from '../features/status';
import { StoreModule } from '../features/store';
import { SyncModule } from '../features/sync';
import { TagsModule } from '../features/tags';
import { UndoModule } from '../features/undo';
import { ViewsModule } from '../features/views';
import { definitionOf, optionsOf, type ToolHandler } from '../toolkit';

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
  StoreModule,
  DocumentsModule,
  ImportModule,
  ExportModule,
  MoveModule,
  UndoModule,
];

export function listedTools(settings: Settings): Type<ToolHandler>[] {
  const features = FEATURES.map(optionsOf).filter(({ needsWindow }) => !(needsWindow && settings.collection));
  return features.flatMap((feature) =>
    feature.tools.filter((tool) => {
      const { toolsets = feature.toolsets } = definitionOf(tool);
      return settings.toolsets.some((chosen) => chosen === 'all' || toolsets.includes(chosen));
    }),
  );
}
