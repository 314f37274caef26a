import { z } from 'zod';
import { LARGE, LONG, read, takes, write } from '../../actions/action';
import { strings } from '../../actions/shapes';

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
  /** HTML that Anki would show in a box, such as a warning about the account. */
  serverMessage: z.string().optional(),
  mediaPending: z.boolean().optional(),
  mediaProblem: z.string().optional(),
});
export type SyncReport = z.infer<typeof syncReport>;

const syncStatus = z.object({
  /** Whether the sync server has anything that this collection lacks. */
  server: z.enum(['unchanged', 'changed', 'unknown']),
  /** The user lets Anki sync by itself. */
  isAutomatic: z.boolean(),
  /** Known to be. Over AnkiConnect, only a sync tells for sure. */
  isLoggedIn: z.boolean(),
});
export type SyncStatus = z.infer<typeof syncStatus>;

const syncState = z.object({
  server: z.string(),
  lastSynced: z.string().optional(),
  problem: z.string().optional(),
});
export type SyncState = z.infer<typeof syncState>;

const engineStatus = z.object({
  version: z.string(),
  python: z.string(),
  pid: z.number(),
  backups: z.string(),
  sync: syncState.nullable(),
});

/** Syncing, and what a link says of itself. */
export const syncActions = {
  /** Null where Anki does not say what it did. */
  sync: write(takes<object>(), syncReport.nullable(), LONG),
  /** Desktop Anki's. Null for a profile that does not sync. It fails as a sync would, such as when offline. */
  syncStatus: read(takes(), syncStatus.nullable(), LARGE),
  syncOneWay: write(takes<{ direction: Direction }>(), syncReport, LONG),
  version: read(takes(), z.number()),
  /** Only the link to AnkiConnect answers it. */
  ankiConnectRelease: read(takes(), z.enum(['old', 'rewrite'])),
  /** Null while none is open. */
  getActiveProfile: read(takes(), z.string().nullable()),
  /** Null on desktop Anki. */
  engineStatus: read(takes(), engineStatus.nullable()),
};
