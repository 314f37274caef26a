import { z } from 'zod';
import { defineWrite, type Input, mapPlan, type PlanOf, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { gradeOf } from './schedule';
import { planGrade } from './studying';

const tool = defineWrite({
  name: 'grade_card',
  title: 'Grade a card in the built-in store',
  description:
    'Record how the user recalled a card in the built-in store, not Anki, and schedule it. A wrong answer is again, never hard.',
  effect: 'study',
  places: [CardStore],
  input: {
    card_id: z.int(),
    rating: z.string().trim().toLowerCase().describe('again, hard, good, easy, or 1-4'),
  },
  output: { card_id: z.number(), rating: z.string(), next_due: z.string(), reps: z.number() },
});

@Tool(tool)
export class GradeCardTool {
  constructor(private readonly store: CardStore) {}

  plan({ card_id, rating }: Input<typeof tool>): PlanOf<typeof tool> {
    return mapPlan(planGrade(this.store, card_id, gradeOf(rating)), (graded) => ({ ...graded, rating }));
  }
}
