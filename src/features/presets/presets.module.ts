import { Feature } from '../../toolkit';
import { DecksModule } from '../decks/decks.module';
import { BuryCardsTool } from '../cards/bury-cards.tool';
import { FsrsService } from './fsrs.service';
import { OptimizeFsrsTool } from './optimize-fsrs.tool';

/** What only Anki's own engine can do. */
@Feature({
  toolsets: ['review', 'anki'],
  imports: [DecksModule],
  services: [FsrsService],
  tools: [BuryCardsTool, OptimizeFsrsTool],
})
export class EngineModule {}
