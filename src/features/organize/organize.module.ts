import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { DeleteDeckTool } from './delete-deck.tool';
import { FilteredDeckTool } from './filtered-deck.tool';
import { loans } from './loans.kind';
import { RenameDeckTool } from './rename-deck.tool';

/** Changes of decks that reach their cards and notes. */
@Feature({
  toolsets: ['decks', 'anki'],
  imports: [DecksModule],
  kinds: [loans],
  tools: [RenameDeckTool, DeleteDeckTool, FilteredDeckTool],
})
export class OrganizeModule {}
