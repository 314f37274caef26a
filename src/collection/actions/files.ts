import { z } from 'zod';
import { LARGE, LONG, read, takes, write } from './action';
import { ignored, strings } from './shapes';

type File = { filename: string };

interface NotesExport {
  notes: number[];
  path: string;
  /** Marks a backup, which has no media: these cards of the notes are about to be changed, so a fallback may touch them. */
  changing?: number[];
}

/** Packages and media. */
export const fileActions = {
  /** Just these notes, with their scheduling and media. A fallback may throw `OtherComputerError`. */
  exportNotes: read(takes<NotesExport>(), ignored, {
    ...LONG,
    sent: ({ notes, path, changing }) => ({ notes, path, ...(changing && { withMedia: false }) }),
  }),
  getMediaFilesNames: read(takes<{ pattern: string }>(), strings, LARGE),
  /** Base64, or false when there is no such file. */
  retrieveMediaFile: read(takes<File>(), z.union([z.string(), z.literal(false)]), LARGE),
  /** The SHA-256 of each file, in hex. Null where there is no such file. */
  mediaDigests: read(takes<{ names: string[] }>(), z.array(z.string().nullable()), LARGE),
  storeMediaFile: write(
    takes<File & ({ data: string } | { path: string }) & { deleteExisting: boolean }>(),
    z.string(),
    { ...LARGE, onlyAdds: ({ deleteExisting }) => !deleteExisting },
  ),
  deleteMediaFile: write(takes<File>(), ignored),
};
