import { Injectable } from '@nestjs/common';
import { InputError } from '../../errors';
import { inThread, MAX_DOCUMENT_BYTES, type PageLabel } from '../../formats/documents';
import { DOCUMENT_EXTENSIONS } from '../../formats/documents/limits';
import { type Pace, shortened } from '../../toolkit';
import { GivenFiles } from '../files';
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
  constructor(private readonly files: GivenFiles) {}

  async load({ filename, data, ...source }: MediaSource, page: number, pace: Pace): Promise<PagePicture> {
    checkFileName(filename);
    if (data) throw new InputError('page needs a PDF by path, url or file, not data.');
    const wanted = { extensions: DOCUMENT_EXTENSIONS, maxBytes: MAX_DOCUMENT_BYTES, goesOn: true };
    const asJpeg = /\.jpe?g$/i.test(filename);
    const { bytes, labels } = await this.files.with(source, wanted, pace, (file) =>
      inThread('draw', { ...file, page, asJpeg }, pace.signal),
    );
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
