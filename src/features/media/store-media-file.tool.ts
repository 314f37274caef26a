import { z } from 'zod';
import { defineTool, type Input, type Output, prose, quote, sentences, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { MediaSources } from './media-sources.service';
import { MediaService } from './media.service';

const tool = defineTool({
  name: 'storeMediaFile',
  title: 'Store a media file',
  description:
    'Store a picture, audio or video from one of path, url or data (base64; slowest). Put the returned filename in a field as <img src="name"> or [sound:name].',
  effect: 'change',
  openWorld: true,
  input: {
    filename: z.string(),
    data: z.string().optional(),
    path: z.string().optional(),
    url: z.string().optional(),
    deleteExisting: z.boolean().default(false).describe('Replace a file of that name'),
  },
  output: {
    success,
    filename: z.string(),
    prefixedWithUnderscore: z.boolean(),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class StoreMediaFileTool {
  constructor(
    private readonly sources: MediaSources,
    private readonly media: MediaService,
    private readonly journal: Journal,
  ) {}

  async run({ deleteExisting, ...source }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const file = await this.sources.load(source);
    const replaced = deleteExisting ? await this.media.find(file.filename) : undefined;
    const plan = {
      summary: `${replaced ? 'Replaced' : 'Stored'} the media file ${quote(file.filename)}`,
      touches: { media: replaced ? [replaced] : [] },
    };
    return this.journal.record(plan, async (change) => {
      const filename = await this.media.store(
        { ...file, filename: replaced ?? file.filename },
        { replace: replaced !== undefined, change },
      );
      return {
        filename,
        prefixedWithUnderscore: filename.startsWith('_'),
        message:
          filename === source.filename
            ? undefined
            : `Anki stored it as ${quote(filename)}. Use that name in notes.`,
        warning: sentences(
          file.warning,
          replaced !== undefined &&
            replaced !== filename &&
            `Notes that still name ${quote(replaced)} lose the file on Linux and some phones. Find them with findNotes and edit them.`,
        ),
      };
    });
  }
}
