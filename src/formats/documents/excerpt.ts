import { RESULT } from './limits';
import { pagesIn } from './page-ranges';
import type { Excerpt, OpenDocument, Reading } from './types';

/** As many of the pages as one result holds, and at least one. A scan is pictured unless `pictures` is false. */
export async function excerptOf(
  document: OpenDocument,
  { pages: ranges, pictures, textBytes }: Reading,
): Promise<Excerpt> {
  const wanted = pagesIn(ranges, document.pageCount);
  const deadline = Date.now() + RESULT.ms;
  const room = { ...RESULT, textBytes };
  const pages: Excerpt['pages'] = [];

  for (const page of wanted.slice(0, RESULT.pages)) {
    const { text, scanned } = document.read(page);
    const picture = (pictures ?? scanned) ? await document.picture?.(page) : undefined;
    room.textBytes -= Buffer.byteLength(JSON.stringify(text));
    room.pictureBytes -= picture?.data.length ?? 0;
    room.pictures -= picture ? 1 : 0;
    if (pages.length > 0 && Math.min(room.textBytes, room.pictureBytes, room.pictures) < 0) break;

    pages.push({ page, text, scanned, picture });
    if (Date.now() > deadline) break;
  }
  const rest = wanted.slice(pages.length);
  return { pageCount: document.pageCount, hasPictures: 'picture' in document, pages, rest };
}
