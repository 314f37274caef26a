import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { CardTextModule } from '../card-text';
import { BuryCardsTool } from './bury-cards.tool';
import { cardDecks } from './card-decks.kind';
import { cardMarks } from './card-marks.kind';
import { CardsService } from './cards.service';
import { ChangeDeckTool } from './change-deck.tool';
import { ForgetCardsTool } from './forget-cards.tool';
import { generatedCards } from './generated-cards.kind';
import { GetCardsTool } from './get-cards.tool';
import { queuePositions } from './positions.kind';
import { RepositionCardsTool } from './reposition-cards.tool';
import { resets, schedules } from './schedules.kind';
import { SetDueDateTool } from './set-due-date.tool';
import { SetFlagTool } from './set-flag.tool';
import { AreSuspendedTool, SuspendTool, UnsuspendTool } from './suspension.tools';

@Feature({
  toolsets: ['review', 'anki'],
  imports: [DecksModule, CardTextModule],
  services: [CardsService],
  kinds: [generatedCards, cardDecks, cardMarks, schedules, resets, queuePositions],
  tools: [
    GetCardsTool,
    ForgetCardsTool,
    SetDueDateTool,
    SuspendTool,
    UnsuspendTool,
    AreSuspendedTool,
    SetFlagTool,
    BuryCardsTool,
    RepositionCardsTool,
    ChangeDeckTool,
  ],
})
export class CardsModule {}
