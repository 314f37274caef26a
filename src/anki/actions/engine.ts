import { z } from 'zod';
import { read, takes, write } from './action';
import { ignored, numbers, strings } from './shapes';

export type Direction = 'upload' | 'download';

const loss = z.object({ notes: z.number(), edits: z.number(), reviews: z.number(), noteTypes: z.number() });
export type Loss = z.infer<typeof loss>;
export type Losses = Record<Direction, Loss>;

export const syncReport = z.object({
  /** The last three synced nothing. `would-erase` means that the direction asked for copies an empty side. */
  outcome: z.enum(['merged', 'uploaded', 'downloaded', 'empty', 'conflict', 'would-erase', 'failed']),
  problem: z.string().optional(),
  /** What each direction would discard. */
  losses: z.object({ upload: loss, download: loss }).optional(),
  backups: strings,
  mediaPending: z.boolean().optional(),
  mediaProblem: z.string().optional(),
});
export type SyncReport = z.infer<typeof syncReport>;

const syncState = z.object({
  server: z.string(),
  lastSynced: z.string().optional(),
  problem: z.string().optional(),
});
export type SyncState = z.infer<typeof syncState>;

/** Lower is better in both. Null without any history to judge by. */
export const fsrsFit = z.object({ logLoss: z.number(), rmse: z.number() }).nullable();

/** Offered by the bridge alone. */
export const engineActions = {
  engineStatus: read(
    takes(),
    z.object({
      version: z.string(),
      python: z.string(),
      pid: z.number(),
      backups: z.string(),
      sync: syncState.nullable(),
    }),
  ),
  rolloverHour: read(takes(), z.number()),
  cardValues: read(takes<{ query: string; value: 'interval' | 'ease' }>(), numbers),
  buryCards: write(
    takes<{ cards: number[]; unbury: boolean }>(),
    z.object({ changed: numbers, unchanged: numbers, suspended: numbers }),
  ),
  fsrsPresets: read(takes<{ deck?: string }>(), z.object({ enabled: z.boolean(), presetIds: numbers })),
  fitFsrs: read(
    takes<{ presetId: number }>(),
    z.object({
      name: z.string(),
      decks: strings,
      reviews: z.number(),
      currentParams: numbers,
      params: numbers,
      before: fsrsFit,
      after: fsrsFit,
    }),
    'long',
  ),
  saveFsrsParams: write(takes<{ presetId: number; params: number[] }>(), ignored, 'long'),
};
