import { Global } from '@nestjs/common';
import { Feature } from '../../toolkit';
import { StoreModule } from '../store/store.module';
import { Journal } from './journal';
import { Kinds } from './kinds';
import { ListChangesTool } from './list-changes.tool';
import { NotePackages } from './note-packages';
import { Pruning } from './pruning';
import { Records } from './records';
import { TemporaryDecks } from './temporary-decks';
import { UndoChangeTool } from './undo-change.tool';
import { UndoService } from './undo.service';

/** Global, since every feature that writes records through `Journal`. */
@Global()
@Feature({
  toolsets: ['history', 'anki', 'store'],
  imports: [StoreModule],
  services: [Journal, UndoService, Kinds, Records, Pruning, NotePackages, TemporaryDecks],
  tools: [ListChangesTool, UndoChangeTool],
})
export class HistoryModule {}
