import { z } from 'zod';
import { InputError } from '../../errors';
import { count, defineTool, ids, type Input, type Output, prose, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStateService } from './card-state.service';
import { QUEUE } from './card-words';
import { MAX_REWRITTEN_CARDS } from '../review/schemas';

const MAX_DAYS = 36_500;

const tool = defineTool({
  name: 'setDueDate',
  title: 'Set when cards are due',
  description:
    'Reschedule Anki cards without a review. days: "0" is today, "3-7" a random day in that range, and a final "!" also sets the interval. New and suspended cards become active review cards.',
  effect: 'change',
  input: { cards: ids(MAX_REWRITTEN_CARDS), days: z.string().trim() },
  output: {
    success,
    cardsAffected: z.number(),
    days: z.string(),
    intervalOverwritten: z.boolean(),
    scheduled: z.array(z.object({ cardId: z.number(), intervalDays: z.number(), due: z.number() })),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class SetDueDateTool {
  constructor(
    private readonly state: CardStateService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { days } = input;
    checkDays(days);
    const plan = {
      summary: `Set the due date of cards to ${quote(days)}`,
      touches: { schedules: input.cards },
    };
    return this.journal.record(plan, async () => {
      const { before, after } = await this.state.setDueDate(input.cards, days);
      const woken = before.filter(({ queue }) => queue === QUEUE.suspended).length;
      return {
        cardsAffected: before.length,
        days,
        intervalOverwritten: days.endsWith('!'),
        scheduled: after.map(({ cardId, interval, due }) => ({ cardId, intervalDays: interval, due })),
        message: woken > 0 ? `This also unsuspended ${count(woken, 'card')}.` : undefined,
      };
    });
  }
}

function checkDays(days: string): void {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?!?$/.exec(days) ?? [];
  if (Number(first) <= Number(last) && Number(last) <= MAX_DAYS) return;
  throw new InputError(
    `days cannot be ${quote(days)}. Give days from today, up to ${MAX_DAYS}, such as "0", "3-7" (lowest first) or "10!".`,
  );
}
