import { Feature } from '../../toolkit';
import { AddCardTool } from './add-card.tool';
import { CardStore } from './card-store';
import { DeleteCardTool, EditCardTool } from './editing.tools';
import { storeWeights } from './fitting/weights.kind';
import { GradeCardTool } from './grade-card.tool';
import { DueCardsTool, ListCardsTool } from './lists.tools';
import { StoreAdvice } from './store-advice';
import { StatsTool } from './stats.tool';
import { storeCards } from './store-cards.kind';
import { StoreQueue } from './store-queue';
import { SuspendCardTool, UnsuspendCardTool } from './suspension.tools';

@Feature({
  toolsets: ['store'],
  services: [CardStore, StoreQueue, StoreAdvice],
  kinds: [storeCards, storeWeights],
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
