import { RESULT } from './limits';
import { pagesIn, rangesOf } from './page-ranges';
import type { Excerpt, OpenDocument } from './types';

/** As many of the pages as one result holds, and at least one. A scan is pictured unless `pictures` is false. */
export async function excerptOf(
  document: OpenDocument,
  ranges: string | undefined,
  pictures: boolean | undefined,
): Promise<Excerpt> {
  const wanted = pagesIn(ranges, document.pageCount);
  const deadline = Date.now() + RESULT.ms;
  const room = { ...RESULT };
  const pages: Excerpt['pages'] = [];

  for (const page of wanted.slice(0, RESULT.pages)) {
    const { text, scanned } = document.read(page);
    const picture = (pictures ?? scanned) ? await document.picture?.(page) : undefined;
    room.textBytes -= Buffer.byteLength(JSON.stringify(text));
    room.pictureBytes -= picture?.data.length ?? 0;
    room.pictures -= picture ? 1 : 0;
    if (pages.length > 0 && Math.min(room.textBytes, room.pictureBytes, room.pictures) < 0) break;

    const fitting = Buffer.from(text).toString('utf8', 0, RESULT.textBytes);
    pages.push({ page, text: fitting, scanned, picture, isCut: Buffer.byteLength(text) > RESULT.textBytes });
    if (Date.now() > deadline) break;
  }
  const rest = rangesOf(wanted.slice(pages.length)) || undefined;
  return { pageCount: document.pageCount, hasPictures: 'picture' in document, pages, rest };
}
