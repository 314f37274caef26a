import { z } from 'zod';

// What the app asks of `study_view` to send, import, export and download a file.

const source = z.enum(['anki', 'store']);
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

export const fileRequests = [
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
    source: source.default('store'),
    ...file,
    dryRun: z.boolean(),
    reversed: z.boolean().optional(),
    steering: steering.optional(),
  }),
  z.object({
    action: z.literal('export'),
    source,
    query: z.string(),
    format: z.enum(['apkg', 'csv', 'markdown']),
    /** It stays among the server's exports, and `name` is its path. */
    isKept: z.boolean().optional(),
  }),
  z.object({ action: z.literal('download'), ...file, offset }),
] as const;
export type FileRequest = z.output<(typeof fileRequests)[number]>;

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

export interface FileReplies {
  upload: { id: string };
  drop: { path: string };
  discard: object;
  import: Imported;
  export: { id: string; name: string; count: number; message?: string };
  /** One piece of the file, in base64. `next` is the offset of the piece after it. */
  download: { data: string; next?: number };
}
