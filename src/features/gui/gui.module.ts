import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { NoteTypesModule } from '../note-types';
import { GuiBrowseTool, GuiSelectCardTool, GuiSelectedNotesTool } from './browser.tools';
import { GuiAddCardsTool, GuiEditNoteTool } from './editor.tools';
import { GuiDeckBrowserTool, GuiDeckOverviewTool, GuiUndoTool } from './main-window.tools';
import { GuiCurrentCardTool, GuiShowAnswerTool, GuiShowQuestionTool } from './reviewer.tools';

@Feature({
  toolsets: ['gui', 'anki'],
  needs: 'windows',
  imports: [DecksModule, NoteTypesModule],
  tools: [
    GuiBrowseTool,
    GuiSelectCardTool,
    GuiSelectedNotesTool,
    GuiAddCardsTool,
    GuiEditNoteTool,
    GuiDeckOverviewTool,
    GuiDeckBrowserTool,
    GuiCurrentCardTool,
    GuiShowQuestionTool,
    GuiShowAnswerTool,
    GuiUndoTool,
  ],
})
export class GuiModule {}
