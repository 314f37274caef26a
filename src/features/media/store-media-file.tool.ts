import { z } from 'zod';
import { defineWrite, prose, quote, sentences, success, Tool } from '../../toolkit';
import type { Input, Output, Pace, PlanOf } from '../../toolkit';
import { spellings } from './file-name';
import { type CheckedMedia, MediaSources } from './media-sources.service';
import { mediaFiles } from './media.kind';
import { MediaService } from './media.service';
import { type PagePicture, PdfPages } from './pdf-pages.service';

const label = z.object({
  text: z.string(),
  left: z.number(),
  top: z.number(),
  width: z.number(),
  height: z.number(),
});

const tool = defineWrite({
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
    page: z.int().optional().describe("Store this page of a PDF; gives its labels' boxes"),
    deleteExisting: z.boolean().default(false).describe('Replace a file of that name'),
  },
  output: {
    success,
    filename: z.string(),
    prefixedWithUnderscore: z.boolean(),
    labels: z.array(label).optional(),
    message: prose,
  },
});

@Tool(tool)
export class StoreMediaFileTool {
  constructor(
    private readonly sources: MediaSources,
    private readonly media: MediaService,
    private readonly pages: PdfPages,
  ) {}

  async prepare({ page, ...source }: Input<typeof tool>, pace: Pace): Promise<CheckedMedia | PagePicture> {
    return page === undefined ? this.sources.load(source) : this.pages.load(source, page, pace.signal);
  }

  async plan(
    { deleteExisting, ...source }: Input<typeof tool>,
    _pace: Pace,
    file: CheckedMedia | PagePicture,
  ): Promise<PlanOf<typeof tool>> {
    const replaced = deleteExisting ? await this.media.find(spellings(file.filename)) : undefined;
    const resultFor = (filename: string): Output<typeof tool> => ({
      filename,
      prefixedWithUnderscore: filename.startsWith('_'),
      labels: 'labels' in file ? file.labels : undefined,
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
    });
    const filename = replaced ?? file.filename;
    return {
      summary: `${replaced ? 'Replaced' : 'Stored'} the media file ${quote(file.filename)}`,
      touches: mediaFiles.of(replaced ? [replaced] : []),
      preview: resultFor(filename),
      apply: async (change) => resultFor(await this.media.store({ ...file, filename }, change, !!replaced)),
    };
  }
}
