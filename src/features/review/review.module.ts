import { Feature } from '../../toolkit';
import { DecksModule } from '../decks/decks.module';
import { NoteTypesModule } from '../note-types/note-types.module';
import { AreSuspendedTool } from '../cards/are-suspended.tool';
import { CardMediaService } from './card-media.service';
import { CardStateService } from '../cards/card-state.service';
import { CardsService } from '../cards/cards.service';
import { ForgetCardsTool } from '../cards/forget-cards.tool';
import { GetCardsTool } from '../cards/get-cards.tool';
import { GetDueCardsTool } from './get-due-cards.tool';
import { NextCardTool } from './next-card.tool';
import { PresentCardTool } from './present-card.tool';
import { PresenterService } from './presenter.service';
import { CandidatesService } from './queue/candidates.service';
import { QueueService } from './queue/queue.service';
import { RebuilderService } from './queue/rebuilder.service';
import { RateCardTool } from './rate-card.tool';
import { RatingService } from './rating.service';
import { SetDueDateTool } from '../cards/set-due-date.tool';
import { SetFlagTool } from '../cards/set-flag.tool';
import { SuspendTool } from '../cards/suspend.tool';
import { UnsuspendTool } from '../cards/unsuspend.tool';
import { WeakCardsTool } from './weak-cards.tool';

@Feature({
  toolsets: ['review', 'anki'],
  imports: [DecksModule, NoteTypesModule],
  services: [
    CardsService,
    CardMediaService,
    CardStateService,
    RatingService,
    PresenterService,
    QueueService,
    RebuilderService,
    CandidatesService,
  ],
  tools: [
    NextCardTool,
    GetDueCardsTool,
    GetCardsTool,
    PresentCardTool,
    RateCardTool,
    WeakCardsTool,
    ForgetCardsTool,
    SetDueDateTool,
    SuspendTool,
    UnsuspendTool,
    AreSuspendedTool,
    SetFlagTool,
  ],
})
export class ReviewModule {}
