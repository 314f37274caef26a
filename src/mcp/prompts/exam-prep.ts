import { definePrompt } from './prompt';

export const examPrep = definePrompt({
  name: 'prepare_for_exam',
  title: 'Prepare for an exam',
  description: 'Plan Anki reviews and new cards up to a date.',
  text: `I have an exam. Help me know my Anki cards on the day.

1. Ask for the date, which decks or tags it covers, my minutes a day, and any days that I cannot study. Call sync; if it is not set up, carry on.
2. Call forecast_workload with that search and target_date. Tell me my expected recall on the day, and how many cards I would not have seen.
3. Plan any days away first: reschedule_cards with the goal break.
4. Try reschedule_cards with the goal exam and dry_run, with max_per_day if my time is short. Tell me the cards a day, and the recall with and without the plan.
5. If there are new cards, call forecast_workload with the new_per_day that the plan needs. If that is more than I can do, say so and help me choose what to leave out.
6. Once I agree, apply the plan, set the new-card limit with set_deck_options, and say what it was. Call sync again.

The figures are estimates: promise me no grade. undo_change takes a plan back.`,
});
