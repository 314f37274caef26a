import { pick, uniq } from 'es-toolkit';
import { MAX_SHEETS, type SheetFiles } from '../../content/css/cascade';
import type { RenderedCard } from '../../content/reviewer';
import type { Side } from '../../content/text';
import { SHORT_CHARACTERS, unlessTooIntricate, watched } from '../../watchdog';
import { readPlainSide } from './card-parsers';
import { ADVICE } from './cards';
import { parse, Patience } from './parse';

const MAX_IMPORT_DEPTH = 4;
const BATCH_MS = 30;
/** A style sheet of flat rules whose selectors are only names, and no other sheet after it. */
const SIMPLY_STYLED = /^<style>(?:[\w\s.#,>-]+\{[^{}<]*\})*\s*<\/style>(?![^]*<(?:style|link))/i;

/** Reads the sides of one call's cards as they stand before any script has run, within limits. */
export class PlainReader {
  readonly patience = new Patience();
  private readonly early = new Map<RenderedCard, { front: Side; back?: Side }>();
  private upcoming: RenderedCard[] = [];
  private withBacks = false;

  /** `fetchSheet` gives a style sheet of the media folder that `sheets` lacks. */
  constructor(
    private readonly fetchSheet?: (href: string) => Promise<string>,
    private readonly sheets: SheetFiles = {},
  ) {}

  /** Names the cards that `read` will be asked for, so that several can share a watchdog. */
  expect(cards: RenderedCard[], withBacks: boolean): void {
    this.early.clear();
    this.upcoming = cards;
    this.withBacks = withBacks;
  }

  /** With the front, it reads the back. Throws a `TooIntricateError` if the side goes over a limit. */
  async read(card: RenderedCard, front?: Side): Promise<Side> {
    const { sheets, patience, fetchSheet } = this;
    if (!this.early.has(card)) this.readEarly(card);
    const early = this.early.get(card);
    if (early && !front) return early.front;
    if (early?.back && early.front.text === front?.text) return early.back;

    const size = card[front ? 'answer' : 'question'].length;
    const request = { card, sheets, front: front && pick(front, ['text', 'pictures', 'covered']) };
    for (let depth = 0; ; depth++) {
      const mayAsk = fetchSheet && depth < MAX_IMPORT_DEPTH;
      const side = await parse(
        'side',
        { ...request, mayAsk },
        { what: 'The card', advice: ADVICE, size, patience },
      );
      if ('text' in side) return side;
      const wanted = uniq(side.missing).slice(0, MAX_SHEETS);
      await Promise.all(wanted.map(async (href) => (sheets[href] = (await fetchSheet?.(href)) ?? '')));
    }
  }

  /** On a busy machine, starting a watchdog takes longer than reading a card. */
  private readEarly(first: RenderedCard): void {
    const at = this.upcoming.indexOf(first);
    if (at === -1) return;
    const end = performance.now() + BATCH_MS;
    const readOn = (): boolean =>
      this.upcoming.slice(at).every((card) => this.readBoth(card) && performance.now() < end);
    if (isSimple(first)) this.readBoth(first);
    else if (unlessTooIntricate(() => watched(readOn)) === undefined) this.upcoming = [];
  }

  /** False if a style sheet must be fetched first. */
  private readBoth(card: RenderedCard): boolean {
    const request = { card, sheets: this.sheets, mayAsk: this.fetchSheet !== undefined };
    const front = readPlainSide(request);
    if (!('text' in front)) return false;
    const back = this.withBacks ? readPlainSide({ ...request, front }) : undefined;
    this.early.set(card, { front, back: back && 'text' in back ? back : undefined });
    return true;
  }
}

/** Whether the card needs no watchdog, as those of Anki's stock note types do not. */
export function isSimple({ question, answer, fields }: RenderedCard): boolean {
  const texts = [question, answer, ...Object.values(fields).map(({ value }) => value)];
  return (
    texts.every((text) => text.length <= SHORT_CHARACTERS) &&
    SIMPLY_STYLED.test(question) &&
    SIMPLY_STYLED.test(answer)
  );
}
