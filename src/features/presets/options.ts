import { z } from 'zod';
import type { OwnSettings, Preset } from '../../collection';

// The options that can be read and set, and where Anki keeps each.

const MINUTES = { d: 1440, h: 60, m: 1, s: 1 / 60 };
const MAX_DAYS = 36_500;

/** Refused with both ends of Anki's range. */
const within = (number: z.ZodNumber, low: number, high: number): z.ZodNumber =>
  number.refine((value) => value >= low && value <= high, `it must be from ${low} to ${high}`);

const steps = z
  .string()
  .refine(
    (text) => minutesOf(text).every((minutes) => minutes >= MINUTES.s && minutes <= MAX_DAYS * MINUTES.d),
    `it must be steps from 1s to ${MAX_DAYS}d, such as "1m 10m"`,
  );

export const optionsInput = {
  new_per_day: within(z.int(), 0, 9999).optional(),
  reviews_per_day: within(z.int(), 0, 9999).optional(),
  learning_steps: steps.optional(),
  relearning_steps: steps.optional(),
  desired_retention: within(z.number(), 0.7, 0.99).optional(),
  max_interval: within(z.int(), 1, MAX_DAYS).optional(),
  bury_siblings: z.boolean().optional(),
};

export const optionsOutput = {
  new_per_day: z.number(),
  reviews_per_day: z.number(),
  learning_steps: z.string(),
  relearning_steps: z.string(),
  desired_retention: z.number(),
  max_interval: z.number(),
  bury_siblings: z.boolean(),
};
export type DeckOptions = z.output<z.ZodObject<typeof optionsOutput>>;

/** The daily limits, with the names of a deck's own, for good and for one day. */
export const DAILY_LIMITS = [
  { option: 'new_per_day', own: 'newLimit', forADay: 'newLimitToday' },
  { option: 'reviews_per_day', own: 'reviewLimit', forADay: 'reviewLimitToday' },
] as const;

/** The values in force: today's limit comes before the deck's own, and that before the preset's. */
export function optionsInForce(
  preset: Preset,
  own: OwnSettings = {},
  today: number | null = null,
): DeckOptions {
  const [newPerDay, reviewsPerDay] = DAILY_LIMITS.map((limit) => {
    const forADay = own[limit.forADay];
    return forADay && forADay.today === today ? forADay.limit : own[limit.own];
  });
  return {
    new_per_day: newPerDay ?? preset.new.perDay,
    reviews_per_day: reviewsPerDay ?? preset.rev.perDay,
    learning_steps: stepsText(preset.new.delays),
    relearning_steps: stepsText(preset.lapse.delays),
    desired_retention: own.desiredRetention
      ? own.desiredRetention / 100
      : Number(preset.desiredRetention.toFixed(4)),
    max_interval: preset.rev.maxIvl,
    bury_siblings: preset.new.bury || preset.rev.bury || preset.buryInterdayLearning,
  };
}

export function presetWith(preset: Preset, options: Partial<DeckOptions>): Preset {
  const { learning_steps: learning, relearning_steps: relearning, bury_siblings: bury } = options;
  return {
    ...preset,
    new: {
      ...preset.new,
      perDay: options.new_per_day ?? preset.new.perDay,
      delays: learning === undefined ? preset.new.delays : minutesOf(learning),
      bury: bury ?? preset.new.bury,
    },
    rev: {
      ...preset.rev,
      perDay: options.reviews_per_day ?? preset.rev.perDay,
      maxIvl: options.max_interval ?? preset.rev.maxIvl,
      bury: bury ?? preset.rev.bury,
    },
    lapse: {
      ...preset.lapse,
      delays: relearning === undefined ? preset.lapse.delays : minutesOf(relearning),
    },
    buryInterdayLearning: bury ?? preset.buryInterdayLearning,
    desiredRetention: options.desired_retention ?? preset.desiredRetention,
  };
}

/** NaN stands for a step that cannot be read. A bare number is minutes, as in Anki. */
function minutesOf(text: string): number[] {
  return text
    .split(/\s+/)
    .filter(Boolean)
    .map((step) => {
      const [, amount, unit] = /^(\d+(?:\.\d+)?)([smhd]?)$/.exec(step.toLowerCase()) ?? [];
      return Number(amount) * MINUTES[(unit || 'm') as keyof typeof MINUTES];
    });
}

function stepsText(delays: number[]): string {
  const texts = delays.map((minutes) => {
    const seconds = Math.round(minutes * 60);
    const [unit, size] = Object.entries(MINUTES).find(([, each]) => seconds % (each * 60) === 0) ?? [
      's',
      MINUTES.s,
    ];
    return `${Math.round(seconds / (size * 60))}${unit}`;
  });
  return texts.join(' ');
}
