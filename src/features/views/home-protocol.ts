import { z } from 'zod';

// What the pages in view/home ask of `study_view`. To add, edit, delete and undo, they call the store's own tools.

const offset = z.int().nonnegative();
/** A file on its way in or out. The server gives out the `id`. */
const file = { id: z.uuid(), name: z.string() };

const steering = z
  .object({
    columns: z.record(z.string(), z.string()),
    header: z.boolean(),
    separator: z.string(),
    sheet: z.string(),
    encoding: z.string(),
  })
  .partial();

export const homeRequests = [
  z.object({ action: z.literal('cards'), q: z.string(), limit: z.int().min(1).max(500), offset }),
  z.object({ action: z.literal('card'), card: z.int() }),
  z.object({
    action: z.literal('upload'),
    ...file,
    id: file.id.optional(),
    size: offset.optional(),
    offset,
    data: z.base64(),
  }),
  z.object({ action: z.literal('drop'), ...file, size: offset }),
  z.object({ action: z.literal('discard'), id: file.id }),
  z.object({
    action: z.literal('import'),
    ...file,
    dryRun: z.boolean(),
    reversed: z.boolean().optional(),
    steering: steering.optional(),
  }),
  z.object({
    action: z.literal('export'),
    q: z.string(),
    format: z.enum(['apkg', 'csv', 'markdown']),
    /** It stays among the server's exports, and `name` is its path. */
    isKept: z.boolean().optional(),
  }),
  z.object({ action: z.literal('download'), ...file, offset }),
] as const;
export type HomeRequest = z.output<(typeof homeRequests)[number]>;

/** What the view may do with the store. */
export interface StoreAccess {
  readOnly: boolean;
  /** False while the journal is off. */
  canUndo: boolean;
}

export interface ListedCard {
  id: number;
  front: string;
  back: string;
  /** The sides as `edit_card` takes them. One that it cannot edit is missing. */
  written: { front?: string; back?: string };
  suspended: boolean;
  /** Such as "New" or "Due in 3 days". */
  status: string;
}

/** What the view shows of the result of `import_notes`. */
export interface Imported {
  created: number;
  cards: number;
  skipped: number;
  failed: number;
  remaining?: number;
  problems: { line: number; lines?: string; sheet?: string; reason: string }[];
  notices?: Imported['problems'];
  decks: string[];
  examples?: { front: string; back: string }[];

  read: { format: string; header?: string[] };
  changeId?: string;
  warning?: string;
}

export interface HomeReplies {
  cards: { cards: ListedCard[]; total: number };
  card: { card: ListedCard; access: StoreAccess };
  upload: { id: string };
  drop: { path: string };
  discard: object;
  import: Imported;
  export: { id: string; name: string; count: number; message?: string };
  /** One piece of the file, in base64. `next` is the offset of the piece after it. */
  download: { data: string; next?: number };
}
