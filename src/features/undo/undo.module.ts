import { Feature } from '../../toolkit';
import { Remainder } from './remainder';
import { UndoService } from './undo.service';
import { ListChangesTool, UndoChangeTool } from './undo.tools';

@Feature({
  toolsets: ['history', 'anki', 'store'],
  services: [UndoService, Remainder],
  tools: [ListChangesTool, UndoChangeTool],
})
export class UndoModule {}
