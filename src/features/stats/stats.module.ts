import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { CardStatsService } from './card-stats.service';
import { CollectionStatsTool, DeckStatsTool } from './card-stats.tools';
import { ReviewStatsTool } from './review-stats.tool';

@Feature({
  toolsets: ['stats', 'anki'],
  imports: [DecksModule],
  services: [CardStatsService],
  tools: [DeckStatsTool, CollectionStatsTool, ReviewStatsTool],
})
export class StatsModule {}
