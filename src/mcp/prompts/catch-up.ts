import { definePrompt } from './prompt';

export const catchUp = definePrompt({
  name: 'catch_up',
  title: 'Catch up on my reviews',
  description: 'Turn a pile of overdue Anki cards into a daily plan.',
  text: `I am behind on my Anki reviews. Help me catch up, without reproach.

1. Call sync, so that we plan with what I studied elsewhere. If sync is not set up, carry on.
2. Call forecast_workload, and tell me how many cards are due and how much I still remember.
3. Ask how many minutes a day I really have, and whether I will be away. Turn the minutes into cards by the forecast's figures, and leave a quarter spare for cards that I forget.
4. If I will be away, plan that first: reschedule_cards with the goal break.
5. Try reschedule_cards with the goal spread and dry_run. Tell me the cards a day, the last day, and what the wait costs in recall.
6. Once I agree, apply it. Offer to pause new cards with set_deck_options until I am through, and say what their limit was.
7. Call sync again, and offer to start on today's cards.

Never rate or reset cards to clear the pile. undo_change takes a plan back.`,
});
