import { Feature } from '../../toolkit';
import { CardsModule } from '../cards';
import { DecksModule } from '../decks';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { ReadingModule } from '../reading';
import { CardMediaService } from './card-media.service';
import { GetDueCardsTool } from './get-due-cards.tool';
import { NextCardTool } from './next-card.tool';
import { PracticeService } from './practice.service';
import { PresentCardTool } from './present-card.tool';
import { PresenterService } from './presenter.service';
import { QueueService } from './queue.service';
import { RateCardTool } from './rate-card.tool';
import { RatingService } from './rating.service';
import { WeakCardsTool } from './weak-cards.tool';

@Feature({
  toolsets: ['review', 'anki'],
  imports: [CardsModule, DecksModule, MediaModule, NoteTypesModule, ReadingModule],
  services: [CardMediaService, RatingService, PracticeService, PresenterService, QueueService],
  tools: [NextCardTool, GetDueCardsTool, PresentCardTool, RateCardTool, WeakCardsTool],
})
export class ReviewModule {}
