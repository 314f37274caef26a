import { Feature } from '../../toolkit';
import { ChangeDeckTool } from './change-deck.tool';
import { CreateDeckTool } from './create-deck.tool';
import { DecksService } from './decks.service';
import { ListDecksTool } from './list-decks.tool';

@Feature({
  toolsets: ['decks', 'anki'],
  services: [DecksService],
  tools: [ListDecksTool, CreateDeckTool, ChangeDeckTool],
})
export class DecksModule {}
