import { z } from 'zod';
import {
  AnkiCollection,
  type Direction,
  type Loss,
  type Losses,
  type SyncReport,
} from '../../collection/anki';
import { refuseIfReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { fieldText } from '../../content/text';
import { InputError, UnavailableError } from '../../errors';
import { count, defineTool, type Input, type Output, prose, sentences, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'sync',
  title: 'Sync',
  description: "Sync with the user's other devices. Call it after studying or editing.",
  effect: 'study',
  needs: 'sync',
  unrecorded: 'It passes on changes made elsewhere. With --collection, a one-way sync makes a backup first.',
  idempotent: true,
  openWorld: true,
  input: {
    direction: z
      .enum(['upload', 'download'])
      .optional()
      .describe('Overwrites one side. Only when sync asked for it and the user chose.'),
  },
  output: { success, timestamp: z.string(), message: prose, backups: z.array(z.string()).optional() },
});

const DONE: Partial<Record<SyncReport['outcome'], string>> = {
  uploaded: "This collection replaced the server's. Other devices will be asked to download it.",
  downloaded: "The server's collection replaced this one.",
  empty: 'Neither side has any cards yet, so nothing was copied.',
};

@Tool(tool)
export class SyncTool {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly settings: Settings,
  ) {}

  async run({ direction }: Input<typeof tool>): Promise<Output<typeof tool>> {
    if (direction) {
      refuseIfReadOnly(this.settings, `sync with direction "${direction}", which overwrites a collection,`);
    }
    const report = await this.anki.otherDevices.sync(direction);
    return { ...(report && describe(report, direction)), timestamp: new Date().toISOString() };
  }
}

function describe(report: SyncReport, direction?: Direction): { message?: string; backups?: string[] } {
  if (report.outcome === 'failed') throw new UnavailableError(`The sync did not finish. ${report.problem}`);
  if (report.outcome === 'conflict') throw new InputError(choice(report.losses));
  if (report.outcome === 'would-erase') {
    const [empty, full] = direction === 'upload' ? ['This', "the server's"] : ["The server's", 'this one'];
    throw new InputError(
      `Nothing was synced. ${empty} collection has no cards, so "${direction}" would erase ${full}. Call sync without direction.`,
    );
  }
  const notes = [
    DONE[report.outcome],
    direction && report.outcome === 'merged' && 'No one-way sync was needed, so both sides were merged.',
    report.mediaPending && 'Media is still syncing in the background.',
    report.mediaProblem && `The cards are in sync, but their media is not. ${report.mediaProblem}`,
    report.serverMessage && `The sync server says: ${JSON.stringify(fieldText(report.serverMessage))}`,
  ];
  return {
    message: sentences(...notes),
    backups: report.backups.length > 0 ? report.backups : undefined,
  };
}

function choice(losses?: Losses): string {
  return (
    "Nothing was synced. This collection and the server's cannot be merged, so one must replace the other. " +
    `"upload" loses what only the server has${listed(losses?.upload)}, and what other devices have not synced yet. ` +
    `"download" loses what only this collection has${listed(losses?.download)}. ` +
    (losses ? 'Either also loses deletions and changes to decks and options, which are not counted. ' : '') +
    'Ask the user which to keep, then call sync with that direction. The side that is replaced is backed up first.'
  );
}

function listed(loss?: Loss): string {
  if (!loss) return '';
  const { notes, edits, reviews, noteTypes } = loss;
  return ` (${count(notes, 'note')}, ${count(edits, 'edited note')}, ${count(reviews, 'review')}, ${count(noteTypes, 'new or changed note type')})`;
}
