import { Feature } from '../../toolkit';
import { AddCardTool } from './add-card.tool';
import { CardStore } from './card-store';
import { DeleteCardTool } from './delete-card.tool';
import { DueCardsTool } from './due-cards.tool';
import { EditCardTool } from './edit-card.tool';
import { GradeCardTool } from './grade-card.tool';
import { ListCardsTool } from './list-cards.tool';
import { StatsTool } from './stats.tool';
import { storeCards } from './store-cards.kind';
import { SuspendCardTool } from './suspend-card.tool';
import { UnsuspendCardTool } from './unsuspend-card.tool';

@Feature({
  toolsets: ['store'],
  services: [CardStore],
  kinds: [storeCards],
  tools: [
    AddCardTool,
    DueCardsTool,
    GradeCardTool,
    ListCardsTool,
    EditCardTool,
    SuspendCardTool,
    UnsuspendCardTool,
    DeleteCardTool,
    StatsTool,
  ],
})
export class StoreModule {}
