// The thread's entry point. scripts/build.mjs makes dist/documents.js of it.
import { extname } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { damaged } from '../../anki/apkg/archive';
import { InputError, messageOf } from '../../errors';
import { excerptOf } from './excerpt';
import { checkPage } from './page-ranges';
import type { Pdf } from './pdf';
import type { DocumentFile, JobReply, Jobs, OpenDocument } from './types';

const openPdf = async (file: DocumentFile): Promise<Pdf> => (await import('./pdf')).Pdf.open(file);
const openSubtitles = async (file: DocumentFile): Promise<OpenDocument> =>
  (await import('./subtitles')).openSubtitles(file);

const OPENERS: Record<string, (file: DocumentFile) => Promise<OpenDocument>> = {
  '.pdf': openPdf,
  '.pptx': async (file) => (await import('./pptx')).openPptx(file),
  '.docx': async (file) => (await import('./docx')).openDocx(file),
  '.epub': async (file) => (await import('./epub')).openEpub(file),
  '.srt': openSubtitles,
  '.vtt': openSubtitles,
};

const jobs: Jobs = {
  async read({ pages, pictures, ...file }) {
    const open = OPENERS[extensionOf(file)];
    if (!open) {
      throw new InputError(
        `${file.shown} is not a PDF, PPTX, DOCX, EPUB, SRT or VTT file. Save it as one of those; import_notes reads lists.`,
      );
    }
    const document = await open(file);
    return excerptOf(document, pages, pictures).finally(() => document.close?.());
  },

  async draw({ page, asJpeg, ...file }) {
    if (extensionOf(file) !== '.pdf')
      throw new InputError(`page needs a PDF, and ${file.shown} is not one. Export it as PDF first.`);
    const pdf = await openPdf(file);
    checkPage(page, pdf.pageCount);
    return pdf.draw(page, asJpeg).finally(() => pdf.close());
  },
};

function extensionOf({ path }: DocumentFile): string {
  return extname(path).toLowerCase();
}

async function replyTo({ name, job }: { name: keyof Jobs; job: DocumentFile }): Promise<JobReply> {
  try {
    return { value: await jobs[name](job as never) };
  } catch (error) {
    return { refusal: (error instanceof InputError ? error : damaged(job.shown, messageOf(error))).message };
  }
}

parentPort?.on('message', (message: Parameters<typeof replyTo>[0]) => {
  void replyTo(message).then((reply) => parentPort?.postMessage(reply));
});
