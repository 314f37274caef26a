import { Feature } from '../../toolkit';
import { CreateDeckTool } from './create-deck.tool';
import { decks } from './decks.kind';
import { DecksService } from './decks.service';
import { ListDecksTool } from './list-decks.tool';

@Feature({
  toolsets: ['decks', 'anki'],
  services: [DecksService],
  kinds: [decks],
  tools: [ListDecksTool, CreateDeckTool],
})
export class DecksModule {}
