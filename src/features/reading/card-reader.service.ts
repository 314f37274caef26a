import { Injectable } from '@nestjs/common';
import type { Drawing, DrawnSide } from '../../browser/card-browser';
import type { SheetFiles } from '../../content/css/cascade';
import { DRAWING_PREFIX } from '../../content/reading/drawings';
import { NoteWords } from '../../content/reading/note-words';
import type { Page } from '../../content/reading/page';
import { hasScripts, isEmptyCard, type SideName } from '../../content/reviewer';
import { backOf, frontOf, pageOf, type Side } from '../../content/text';
import { MediaService, spellingsInField } from '../media';
import { DrawingsService, type ReadableCard } from './drawings.service';

const MAX_IMPORT_DEPTH = 4;
/** For a few cards at once, such as a preview. Those that it does not reach are read plainly. */
export const FEW_CARDS_MS = 5000;

export interface ReadSide extends Side {
  /** Present if the browser read it. */
  drawn?: DrawnSide;
  /** Present if scripts may make the side other than its text. `isCutOff` if they had to be stopped. */
  doubt?: { cause: string; isCutOff?: boolean };
}

export interface ReadCard {
  front: ReadSide;
  back?: ReadSide;
}

export interface How {
  withAnswer: boolean;
  /** How long the browser may be used for: 0 for not at all. Default: as long as it takes. */
  browserMs?: number;
}

/** The files read during one call, which its cards mostly share. */
type Sheets = Map<string, Promise<string>>;

/** Reads cards as a person sees them: in the browser where a side needs one, and plainly otherwise. */
@Injectable()
export class CardReader {
  constructor(
    private readonly media: MediaService,
    private readonly drawings: DrawingsService,
  ) {}

  read(card: ReadableCard, { withAnswer, browserMs }: How): Promise<ReadCard> {
    return this.readCard(card, withAnswer, browserMs !== 0, new Map());
  }

  async readAll<C extends ReadableCard>(
    cards: C[],
    { withAnswer, browserMs = Infinity }: How,
  ): Promise<(ReadCard & { card: C })[]> {
    const sheets: Sheets = new Map();
    const deadline = Date.now() + browserMs;
    const read: (ReadCard & { card: C })[] = [];
    for (const card of cards) {
      read.push({ card, ...(await this.readCard(card, withAnswer, Date.now() < deadline, sheets)) });
    }
    return read;
  }

  /** Has the browser start on a card that will be asked for soon. */
  readAhead(card: ReadableCard): void {
    if (isScripted(card)) void this.drawings.draw(card, 'answer');
  }

  private async readCard(
    card: ReadableCard,
    withAnswer: boolean,
    mayDraw: boolean,
    sheets: Sheets,
  ): Promise<ReadCard> {
    const front = await this.readSide(card, 'question', (page) => frontOf(card, page), mayDraw, sheets);
    if (!withAnswer) return { front };
    const back = await this.readSide(card, 'answer', (page) => backOf(card, page, front), mayDraw, sheets);
    // Real templates throw errors in Anki too. On the back one matters only if it cost the answer.
    const note = new NoteWords(card.fields);
    const isHarmless =
      back.drawn?.mishap === 'failed' &&
      note.quotedIn(back.text).some((field) => !note.quotedIn(front.text).includes(field));
    return { front, back: isHarmless ? { ...back, doubt: undefined } : back };
  }

  private async readSide(
    card: ReadableCard,
    side: SideName,
    write: (page: Page) => Side,
    mayDraw: boolean,
    sheets: Sheets,
  ): Promise<ReadSide> {
    const scripted = hasScripts(card, side) && !isEmptyCard(card);
    const readPlainly = async (): Promise<Side> => write(await this.plainPage(card, side, sheets));
    const plain = scripted ? undefined : await readPlainly();
    if (plain && !hasDrawing(plain)) return plain;

    const drawing = mayDraw ? await this.drawings.draw(card, side) : undefined;
    if (drawing && 'page' in drawing) {
      const doubt = drawing.mishap && { cause: `One of its scripts ${drawing.mishap}` };
      return { ...write(drawing.page), covered: [], drawn: drawing, doubt };
    }
    return plain ?? { ...(await readPlainly()), doubt: doubtAfter(drawing) };
  }

  /** With the style sheets that the side takes from the media folder, and those that they take. */
  private async plainPage(card: ReadableCard, side: SideName, sheets: Sheets): Promise<Page> {
    const files: SheetFiles = {};
    for (let depth = 0; ; depth++) {
      const page = pageOf(card, side, files);
      if (page.missing.length === 0 || depth === MAX_IMPORT_DEPTH) return page;
      await Promise.all(page.missing.map(async (href) => (files[href] = await this.sheet(href, sheets))));
    }
  }

  private sheet(href: string, sheets: Sheets): Promise<string> {
    const name = href.replace(/^\.?\/|[?#].*/g, '');
    const css =
      sheets.get(name) ?? this.media.retrieve(spellingsInField(name)).then((file) => String(file ?? ''));
    sheets.set(name, css);
    return css;
  }
}

export function isScripted(card: ReadableCard): boolean {
  return hasScripts(card, 'question') || hasScripts(card, 'answer');
}

function doubtAfter(failure: Exclude<Drawing, DrawnSide> | undefined): ReadSide['doubt'] {
  if (failure?.isCardsFault) return { cause: `A script was stopped (${failure.problem})`, isCutOff: true };
  return { cause: `Its scripts were not run (${failure?.problem ?? 'that takes Chrome, Edge or Chromium'})` };
}

function hasDrawing({ pictures, covered }: Side): boolean {
  return covered.length > 0 || pictures.some((src) => src.startsWith(DRAWING_PREFIX));
}
