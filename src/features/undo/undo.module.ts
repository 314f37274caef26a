import { Feature } from '../../toolkit';
import { ListChangesTool } from './list-changes.tool';
import { UndoChangeTool } from './undo-change.tool';
import { UndoService } from './undo.service';

@Feature({
  toolsets: ['history', 'anki', 'store'],
  services: [UndoService],
  tools: [ListChangesTool, UndoChangeTool],
})
export class UndoModule {}
