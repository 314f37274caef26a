import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { NoteTypesModule } from '../note-types';
import { GuiAddCardsTool } from './gui-add-cards.tool';
import { GuiBrowseTool } from './gui-browse.tool';
import { GuiCurrentCardTool } from './gui-current-card.tool';
import { GuiDeckBrowserTool } from './gui-deck-browser.tool';
import { GuiDeckOverviewTool } from './gui-deck-overview.tool';
import { GuiEditNoteTool } from './gui-edit-note.tool';
import { GuiSelectCardTool } from './gui-select-card.tool';
import { GuiSelectedNotesTool } from './gui-selected-notes.tool';
import { GuiShowAnswerTool } from './gui-show-answer.tool';
import { GuiShowQuestionTool } from './gui-show-question.tool';
import { GuiUndoTool } from './gui-undo.tool';

@Feature({
  toolsets: ['gui', 'anki'],
  needsWindow: true,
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
