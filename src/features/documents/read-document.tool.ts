import { z } from 'zod';
import { Settings } from '../../config/settings';
import { type Excerpt, inThread, MAX_DOCUMENT_BYTES, RESULT } from '../../formats/documents';
import { checkDocument, defineTool, nonBlank, prose, quote, Reply, sentences, Tool } from '../../toolkit';
import type { Input, Output, Pace } from '../../toolkit';

const tool = defineTool({
  name: 'read_document',
  title: 'Read a document',
  description: 'Read a local PDF, PPTX, DOCX, EPUB, SRT or VTT. pages: "3-7". pictures shows PDF pages.',
  effect: 'read',
  isSourceless: true,
  input: {
    path: nonBlank,
    pages: z.string().optional(),
    pictures: z.boolean().optional(),
    encoding: z.string().optional(),
  },
  output: {
    page_count: z.number(),
    pages: z.array(z.object({ page: z.number(), text: z.string(), scanned: z.boolean().optional() })),
    next_pages: z.string().optional(),
    message: prose,
  },
});

@Tool(tool)
export class ReadDocumentTool {
  constructor(private readonly settings: Settings) {}

  async run({ path, ...how }: Input<typeof tool>, pace: Pace): Promise<Reply<Output<typeof tool>>> {
    const file = { path: await checkDocument(path, this.settings, MAX_DOCUMENT_BYTES), shown: quote(path) };
    const excerpt = await inThread('read', { ...file, ...how }, pace.signal);
    const content = excerpt.pages.flatMap(({ page, picture }) =>
      picture
        ? [{ type: 'text', text: `Page ${page}:` } as const, { type: 'image', ...picture } as const]
        : [],
    );
    const data = {
      page_count: excerpt.pageCount,
      pages: excerpt.pages.map(({ page, text, scanned }) => ({ page, text, scanned: scanned || undefined })),
      next_pages: excerpt.rest,
      message: noticesOf(excerpt, how.pictures),
    };
    return new Reply(data, { content });
  }
}

function noticesOf({ pages, rest, hasPictures }: Excerpt, pictures: boolean | undefined): string | undefined {
  const cut = pages.find(({ isCut }) => isCut);
  return sentences(
    pages.length === 0 && 'The document holds no text.',
    pages.some(({ scanned }) => scanned) &&
      `A page marked scanned has little or no text that can be read out, so ${
        pictures === false ? 'ask for it with pictures' : 'it comes as a picture'
      }.`,
    pictures && !hasPictures && "Only a PDF's pages can be pictured. Ask the user to export this as PDF.",
    cut && `The text of page ${cut.page} was cut at the limit of ${RESULT.textBytes} bytes.`,
    rest && `No more fits one result. Pass pages "${rest}" for the rest.`,
  );
}
