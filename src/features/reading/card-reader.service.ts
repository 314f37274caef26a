import { Injectable } from '@nestjs/common';
import { pick, uniq } from 'es-toolkit';
import { breathe } from '../../breathe';
import type { Drawing, DrawnSide } from '../../browser/card-browser';
import { MAX_SHEETS, type SheetFiles } from '../../content/css/cascade';
import { DRAWING_PREFIX } from '../../content/reading/drawings';
import { NoteWords } from '../../content/reading/note-words';
import { hasScripts, isEmptyCard } from '../../content/reviewer';
import { backOf, frontOf, type Side } from '../../content/text';
import { plainSide } from '../../formats/parsing/cards';
import { Patience } from '../../formats/parsing/parse';
import { TooIntricateError, unlessTooIntricate, watched } from '../../watchdog';
import { MediaService, spellingsInField } from '../media';
import { DrawingsService, type ReadableCard } from './drawings.service';

const MAX_IMPORT_DEPTH = 4;
/** For a few cards at once, such as a preview. Those that it does not reach are read plainly. */
export const FEW_CARDS_MS = 5000;
const UNREADABLE = '[too intricate to read; notesInfo has its fields]';

export interface ReadSide extends Side {
  /** Present if the browser read it. */
  drawn?: DrawnSide;
  /** Present if scripts may make the side other than its text. `isCutOff` if they had to be stopped. */
  doubt?: { cause: string; isCutOff?: boolean };
  /** Present if it went over a limit, and says which. `text` then only says so. */
  unreadable?: string;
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

/** What the cards of one call share. */
class Call {
  /** The files read so far. */
  readonly sheets = new Map<string, Promise<string>>();
  readonly patience = new Patience();
}

/** Reads cards as a person sees them: in the browser where a side needs one, and plainly otherwise. */
@Injectable()
export class CardReader {
  constructor(
    private readonly media: MediaService,
    private readonly drawings: DrawingsService,
  ) {}

  read(card: ReadableCard, { withAnswer, browserMs }: How): Promise<ReadCard> {
    return this.readCard(card, withAnswer, browserMs !== 0, new Call());
  }

  async readAll<C extends ReadableCard>(
    cards: C[],
    { withAnswer, browserMs = Infinity }: How,
  ): Promise<(ReadCard & { card: C })[]> {
    const call = new Call();
    const deadline = Date.now() + browserMs;
    const read: (ReadCard & { card: C })[] = [];
    for (const card of cards) {
      await breathe();
      read.push({ card, ...(await this.readCard(card, withAnswer, Date.now() < deadline, call)) });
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
    call: Call,
  ): Promise<ReadCard> {
    const front = await this.readSide(card, undefined, mayDraw, call).catch(unreadable);
    if (!withAnswer) return { front };
    if (front.unreadable) return { front, back: front };
    const back = await this.readSide(card, front, mayDraw, call).catch(unreadable);
    // Real templates throw errors in Anki too. On the back one matters only if it cost the answer.
    const note = new NoteWords(card.fields);
    const isHarmless =
      back.drawn?.mishap === 'failed' &&
      note.quotedIn(back.text).some((field) => !note.quotedIn(front.text).includes(field));
    return { front, back: isHarmless ? { ...back, doubt: undefined } : back };
  }

  /** With the front, it reads the back. */
  private async readSide(
    card: ReadableCard,
    front: Side | undefined,
    mayDraw: boolean,
    call: Call,
  ): Promise<ReadSide> {
    const side = front ? 'answer' : 'question';
    const scripted = hasScripts(card, side) && !isEmptyCard(card);
    const plain = scripted ? undefined : await this.readPlainly(card, front, call);
    if (plain && !hasDrawing(plain)) return plain;

    let drawing = mayDraw ? await this.drawings.draw(card, side) : undefined;
    if (drawing && 'page' in drawing) {
      const { page, mishap } = drawing;
      const written = unlessTooIntricate(() =>
        watched(() => (front ? backOf(card, page, front) : frontOf(card, page))),
      );
      const doubt = mishap && { cause: `One of its scripts ${mishap}` };
      if (written) return { ...written, covered: [], drawn: drawing, doubt };
      drawing = { problem: 'it drew too much to read', isCardsFault: true };
    }
    return plain ?? { ...(await this.readPlainly(card, front, call)), doubt: doubtAfter(drawing) };
  }

  /** With the style sheets that the side takes from the media folder, and those that they take. */
  private async readPlainly(card: ReadableCard, given: Side | undefined, call: Call): Promise<Side> {
    const front = given && pick(given, ['text', 'pictures', 'covered']);
    const sheets: SheetFiles = {};
    for (let depth = 0; ; depth++) {
      const { side, missing } = await plainSide({ card, front, sheets }, call.patience);
      if (missing.length === 0 || depth === MAX_IMPORT_DEPTH) return side;
      const wanted = uniq(missing).slice(0, MAX_SHEETS);
      await Promise.all(wanted.map(async (href) => (sheets[href] = await this.sheet(href, call))));
    }
  }

  private sheet(href: string, { sheets }: Call): Promise<string> {
    const name = href.replace(/^\.?\/|[?#].*/g, '');
    const css =
      sheets.get(name) ?? this.media.retrieve(spellingsInField(name)).then((file) => String(file ?? ''));
    sheets.set(name, css);
    return css;
  }
}

function unreadable(error: unknown): ReadSide {
  if (!(error instanceof TooIntricateError)) throw error;
  return { text: UNREADABLE, pictures: [], covered: [], unreadable: error.message };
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
