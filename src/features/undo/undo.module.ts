import { Feature } from '../../toolkit';
import { UndoService } from './undo.service';
import { ListChangesTool, UndoChangeTool } from './undo.tools';

@Feature({
  toolsets: ['history', 'anki', 'store'],
  services: [UndoService],
  tools: [ListChangesTool, UndoChangeTool],
})
export class UndoModule {}
