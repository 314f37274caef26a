import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { InputError } from '../../errors';
import { inThread, MAX_DOCUMENT_BYTES, type PageLabel } from '../../formats/documents';
import { checkDocument, quote, shortened } from '../../toolkit';
import { checkFileName } from './file-name';
import type { CheckedMedia, MediaSource } from './media-sources.service';

const MAX_LABELS = 150;
const MAX_LABEL_CHARACTERS = 80;

export interface PagePicture extends CheckedMedia {
  labels: PageLabel[];
}

/** Makes a picture for the collection out of one page of a PDF. */
@Injectable()
export class PdfPages {
  constructor(private readonly settings: Settings) {}

  async load(
    { filename, path, data, url }: MediaSource,
    page: number,
    signal: AbortSignal,
  ): Promise<PagePicture> {
    checkFileName(filename);
    if (!path || data || url) throw new InputError('page needs the path of a PDF, and neither data nor url.');
    const file = { path: await checkDocument(path, this.settings, MAX_DOCUMENT_BYTES), shown: quote(path) };
    const asJpeg = /\.jpe?g$/i.test(filename);
    const { bytes, labels } = await inThread('draw', { ...file, page, asJpeg }, signal);
    return {
      filename: asJpeg || /\.png$/i.test(filename) ? filename : `${filename}.png`,
      bytes: Buffer.from(bytes),
      labels: labels
        .slice(0, MAX_LABELS)
        .map((label) => ({ ...label, text: shortened(label.text, MAX_LABEL_CHARACTERS) })),
      warning: warningAbout(labels),
    };
  }
}

function warningAbout({ length }: PageLabel[]): string | undefined {
  if (length === 0)
    return 'The page has no text of its own. To aim masks, see it with read_document and pictures.';
  return length > MAX_LABELS ? `Only the first ${MAX_LABELS} of its ${length} labels are listed.` : undefined;
}
