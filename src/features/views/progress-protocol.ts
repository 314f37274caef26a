import { z } from 'zod';

// What the progress page asks of `study_view`.

const span = {
  source: z.enum(['anki', 'store']),
  deck_name: z.string().optional(),
  days: z.int().min(1).max(366),
};

export const progressRequests = [
  z.object({ action: z.literal('history'), ...span }),
  z.object({ action: z.literal('forecast'), ...span }),
] as const;

/** The answers from `start` to `end`, learning steps included. */
export interface History {
  start: string;
  end: string;
  /** Only the days that have any, the earliest first. */
  days: { date: string; count: number }[];
  reviews: number;
  daysStudied: number;
  /** The share passed, without learning steps. */
  retention: number | null;
  streak: number;
  message?: string;
}

export interface ProgressReplies {
  history: History;
  /** The result of `forecast_workload`, with its `bars`. */
  forecast: object;
}
