import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, QUEUE, writeAndRead } from '../../anki';
import { Settings } from '../../config/settings';
import { InputError } from '../../errors';
import { count, defineWrite, ids, type Input, type PlanOf, prose, quote, success, Tool } from '../../toolkit';
import { CardsService } from './cards.service';
import { mentionCards } from './mention';
import { schedules } from './schedules.kind';
import { MAX_REWRITTEN_CARDS } from './schemas';
import { force, undoable } from './undoable';

const MAX_DAYS = 36_500;

const tool = defineWrite({
  name: 'setDueDate',
  title: 'Set when cards are due',
  description:
    'Reschedule Anki cards without a review. days: "0" is today, "3-7" a random day in that range, and a final "!" also sets the interval. New and suspended cards become active review cards.',
  effect: 'change',
  input: { cards: ids(MAX_REWRITTEN_CARDS), days: z.string().trim(), force },
  output: {
    success,
    cardsAffected: z.number(),
    days: z.string(),
    intervalOverwritten: z.boolean(),
    scheduled: z.array(z.object({ cardId: z.number(), intervalDays: z.number(), due: z.number() })),
    message: prose,
  },
});

@Tool(tool)
export class SetDueDateTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: CardsService,
    private readonly settings: Settings,
  ) {}

  async plan({ days, ...input }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    checkDays(days);
    const cards = uniq(input.cards);
    const before = await this.cards.getAll(cards);
    const woken = before.filter(({ queue }) => queue === QUEUE.suspended).length;
    const undo = await undoable(this.anki, this.settings, { cards, erases: 'due', force: input.force });
    return {
      summary: async () => `Set the due date of ${await mentionCards(this.anki, cards)} to ${quote(days)}`,
      touches: schedules.of(undo.cards),
      preview: {
        ...{ cardsAffected: cards.length, days, intervalOverwritten: days.endsWith('!'), scheduled: [] },
        warning: undo.warning,
        message: woken > 0 ? `This also unsuspended ${count(woken, 'card')}.` : undefined,
      },
      apply: async (change) => {
        if (undo.warning) change.warn(undo.warning);
        const after = await writeAndRead(
          this.anki.call('setDueDate', { cards, days }),
          this.cards.find(cards),
          (found) => found.every(({ due, queue }, i) => due !== before[i]?.due || queue !== before[i].queue),
        );
        return {
          scheduled: (after ?? []).map(({ cardId, interval, due }) => ({
            cardId,
            intervalDays: interval,
            due,
          })),
        };
      },
    };
  }
}

function checkDays(days: string): void {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?!?$/.exec(days) ?? [];
  if (Number(first) <= Number(last) && Number(last) <= MAX_DAYS) return;
  throw new InputError(
    `days cannot be ${quote(days)}. Give days from today, up to ${MAX_DAYS}, such as "0", "3-7" (lowest first) or "10!".`,
  );
}
