import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { range } from 'es-toolkit';
import { damaged } from '../../anki/apkg/archive';
import type { Bitmap } from '../../content/bitmap';
import { encodePicture, MAX_SIDE, type Picture } from '../../content/picture';
import { labelsOn } from './pdf-labels';
import { loadPdfium, type Pdfium, withMemory } from './pdfium';
import { encrypted, tooHungry } from './refusals';
import { tidy } from './text-pages';
import type { DocumentFile, DrawnPage, OpenDocument, PageText } from './types';

/** Sharp on a phone that zooms in on a label. */
const STORED_SIDE = 1600;
const STORED_QUALITY = 85;
/** A scan may carry a page number, or the name of the scanner's app, as text. */
const SCAN = { maxLetters: 30, minShareOfPage: 0.6 };
/** What a font that does not name its letters gives. */
const UNNAMED = /[^\P{Cc}\s]|[\p{Co}\ufffd]/gu;

// PDFium's own numbers.
const LOCKED_ERRORS = [4, 5];
const IMAGE_OBJECT = 3;
const WITH_ANNOTATIONS_AS_RGBA = 0x01 | 0x10;
const WHITE = 0xffffffff;
/** Stands for a hyphen at which a word goes on in the next line. */
const BROKEN_WORD = /[\cB\ufffe]/g;

export class Pdf implements OpenDocument {
  readonly pageCount: number;

  private constructor(
    private readonly pdfium: Pdfium,
    private readonly file: DocumentFile,
    private readonly document: number,
    readonly close: () => void,
  ) {
    this.pageCount = pdfium.FPDF_GetPageCount(document);
  }

  /** PDFium asks for the pieces that it needs, so a large file is never in memory. */
  static async open(file: DocumentFile): Promise<Pdf> {
    const pdfium = await loadPdfium();
    const { addFunction, removeFunction, wasmExports } = pdfium.pdfium;
    const descriptor = openSync(file.path, 'r');
    const readPiece = addFunction(
      (_: number, from: number, to: number, size: number) =>
        readSync(descriptor, pdfium.memory(), to, size, from),
      'iiiii',
    );
    const access = wasmExports.malloc(12);
    pdfium.memory().writeUInt32LE(fstatSync(descriptor).size, access);
    pdfium.memory().writeUInt32LE(readPiece, access + 4);

    const document = guarded(pdfium, file, () => pdfium.FPDF_LoadCustomDocument(access, ''));
    if (!document) {
      const isLocked = LOCKED_ERRORS.includes(pdfium.FPDF_GetLastError());
      throw isLocked ? encrypted(file) : damaged(file.shown, 'it cannot be read as a PDF');
    }
    return new Pdf(pdfium, file, document, () => {
      closeSync(descriptor);
      if (pdfium.isStarved) return;
      pdfium.FPDF_CloseDocument(document);
      wasmExports.free(access);
      removeFunction(readPiece);
    });
  }

  read(number: number): PageText {
    return this.onPage(number, (page) => {
      const written = withAccents(this.textOn(page).replace(BROKEN_WORD, '-'));
      const text = written.replace(UNNAMED, '\ufffd');
      const letters = text.match(/\p{L}/gu)?.length ?? 0;
      const unnamed = written.match(UNNAMED)?.length ?? 0;
      const scanned =
        letters === 0
          ? this.pdfium.FPDFPage_CountObjects(page) > 0
          : unnamed > letters || (letters <= SCAN.maxLetters && this.isFilledByImage(page));
      return { text: tidy(text), scanned };
    });
  }

  picture(number: number): Promise<Picture> {
    return encodePicture(this.onPage(number, (page) => this.bitmapOf(page, MAX_SIDE)));
  }

  /** The page as a file for the collection. */
  async draw(number: number, asJpeg: boolean): Promise<DrawnPage> {
    const { bitmap, labels } = this.onPage(number, (page) => ({
      bitmap: this.bitmapOf(page, STORED_SIDE),
      labels: labelsOn(this.pdfium, page),
    }));
    if (asJpeg) return { labels, bytes: (await import('jpeg-js')).encode(bitmap, STORED_QUALITY).data };
    const { PNG } = await import('pngjs');
    const options = { colorType: 2, deflateStrategy: 0, deflateLevel: 6, filterType: 2 } as const;
    return { labels, bytes: PNG.sync.write(Object.assign(new PNG(), bitmap), options) };
  }

  private onPage<T>(number: number, work: (page: number) => T): T {
    return guarded(this.pdfium, this.file, () => {
      const page = this.pdfium.FPDF_LoadPage(this.document, number - 1);
      if (!page) throw damaged(this.file.shown, `page ${number} cannot be read`);
      const result = work(page);
      this.pdfium.FPDF_ClosePage(page);
      return result;
    });
  }

  private textOn(page: number): string {
    const { pdfium } = this;
    const letters = pdfium.FPDFText_LoadPage(page);
    const total = Math.max(0, pdfium.FPDFText_CountChars(letters));
    const text = withMemory(pdfium, 2 * (total + 1), (address) => {
      const withTerminator = pdfium.FPDFText_GetText(letters, 0, total, address);
      return pdfium.memory().toString('utf16le', address, address + 2 * (withTerminator - 1));
    });
    pdfium.FPDFText_ClosePage(letters);
    return text;
  }

  private isFilledByImage(page: number): boolean {
    const { pdfium } = this;
    const area = pdfium.FPDF_GetPageWidthF(page) * pdfium.FPDF_GetPageHeightF(page);
    return withMemory(pdfium, 16, (at) =>
      range(pdfium.FPDFPage_CountObjects(page)).some((index) => {
        const object = pdfium.FPDFPage_GetObject(page, index);
        if (pdfium.FPDFPageObj_GetType(object) !== IMAGE_OBJECT) return false;
        pdfium.FPDFPageObj_GetBounds(object, at, at + 4, at + 8, at + 12);
        const edge = (nth: number): number => pdfium.memory().readFloatLE(at + 4 * nth);
        return (edge(2) - edge(0)) * (edge(3) - edge(1)) >= area * SCAN.minShareOfPage;
      }),
    );
  }

  private bitmapOf(page: number, longerSide: number): Bitmap {
    const { pdfium } = this;
    const sides = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
    const [width = 1, height = 1] = sides.map((side) => Math.ceil((side / Math.max(...sides)) * longerSide));
    const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS_AS_RGBA);
    const start = pdfium.FPDFBitmap_GetBuffer(bitmap);
    const data = new Uint8Array(pdfium.memory().subarray(start, start + width * height * 4));
    pdfium.FPDFBitmap_Destroy(bitmap);
    return { width, height, data };
  }
}

/** TeX sets an accent as a letter of its own, before its vowel. */
function withAccents(text: string): string {
  const combining: Record<string, string> = { '¨': '\u0308', '´': '\u0301', ˆ: '\u0302' };
  return text.replace(/([¨´ˆ])([aeiouı])/gi, (_, accent: string, vowel: string) =>
    (vowel.replace('ı', 'i') + combining[accent]).normalize(),
  );
}

/** Short of memory, PDFium either stops dead or leaves something out in silence. */
function guarded<T>(pdfium: Pdfium, file: DocumentFile, work: () => T): T {
  try {
    const result = work();
    if (!pdfium.isStarved) return result;
  } catch (error) {
    if (!pdfium.isStarved) throw error;
  }
  throw tooHungry(file);
}
