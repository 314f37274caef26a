import { z } from 'zod';
import {
  DOCUMENT_EXTENSIONS,
  type Excerpt,
  inThread,
  MAX_DOCUMENT_BYTES,
  rangesOf,
} from '../../formats/documents';
import {
  defineTool,
  type Input,
  type Output,
  type Pace,
  type PageOf,
  Paged,
  type Pager,
  prose,
  Reply,
  sentences,
  Tool,
} from '../../toolkit';
import { attachment, GivenFiles, TAKES_ATTACHMENT } from '../files';

const tool = defineTool({
  name: 'read_document',
  title: 'Read a document',
  description: 'Read a PDF, PPTX, DOCX, EPUB, SRT or VTT. pages: "3-7". pictures shows PDF pages.',
  effect: 'read',
  isSourceless: true,
  openWorld: true,
  meta: TAKES_ATTACHMENT,
  input: {
    path: z.string().trim().optional(),
    url: z.string().optional(),
    file: attachment,
    pages: z.string().optional(),
    pictures: z.boolean().optional(),
    encoding: z.string().optional(),
  },
  output: {
    page_count: z.number(),
    pages: z.array(
      z.object({
        page: z.number(),
        text: z.string(),
        scanned: z.boolean().optional(),
        picture: z.number().optional(),
      }),
    ),
    next_pages: z.string().optional(),
    message: prose,
  },
});

@Tool(tool)
export class ReadDocumentTool {
  constructor(private readonly files: GivenFiles) {}

  async run(
    { pages, pictures, encoding, ...source }: Input<typeof tool>,
    pace: Pace,
    pager: Pager,
  ): Promise<PageOf<typeof tool>> {
    const wanted = { extensions: DOCUMENT_EXTENSIONS, maxBytes: MAX_DOCUMENT_BYTES, goesOn: Boolean(pages) };
    const excerpt = await this.files.with(source, wanted, pace, (file) =>
      inThread('read', { ...file, pages, pictures, encoding, textBytes: pager.bytes }, pace.signal),
    );
    return new Paged(excerpt.pages.length, (fitting) => {
      const later = excerpt.pages.slice(fitting).map(({ page }) => page);
      return replyOf(
        { ...excerpt, pages: excerpt.pages.slice(0, fitting), rest: [...later, ...excerpt.rest] },
        pictures,
      );
    });
  }
}

/** Hosts drop the labels between pictures, or part them from them, so each page also says which picture is its own. */
function replyOf(excerpt: Excerpt, pictures: boolean | undefined): Reply<Output<typeof tool>> {
  const pictured = excerpt.pages.flatMap(({ page, picture }) => (picture ? { page, picture } : []));
  const data = {
    page_count: excerpt.pageCount,
    pages: excerpt.pages.map(({ page, text, scanned }) => ({
      page,
      text,
      scanned: scanned || undefined,
      picture: pictured.findIndex((each) => each.page === page) + 1 || undefined,
    })),
    next_pages: rangesOf(excerpt.rest) || undefined,
    message: noticesOf(excerpt, pictures),
  };
  const content = pictured.flatMap(({ page, picture }) => [
    { type: 'text', text: `Page ${page}:` } as const,
    { type: 'image', ...picture } as const,
  ]);
  return new Reply(data, { content });
}

function noticesOf({ pages, rest, hasPictures }: Excerpt, pictures: boolean | undefined): string | undefined {
  const pictured = pages.flatMap(({ page, picture }) => (picture ? page : []));
  return sentences(
    pages.length === 0 && 'The document holds no text.',
    pages.some(({ scanned }) => scanned) &&
      `A page marked scanned has little or no text that can be read out, so ${pictures === false ? 'ask for it with pictures' : 'it comes as a picture'}.`,
    pictured.length > 1 && `In their order, the pictures show pages ${pictured.join(', ')}.`,
    pictures && !hasPictures && "Only a PDF's pages can be pictured. Ask the user to export this as PDF.",
    rest.length > 0 && `No more fits one result. Pass pages "${rangesOf(rest)}" for the rest.`,
  );
}
