import { createHash } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { CardBrowser, Drawing } from '../../browser/card-browser';
import { Settings } from '../../config/settings';
import { isOwnMedia } from '../../content/own-media';
import { DRAWING_PREFIX } from '../../content/visible-text/drawings';
import type { RenderedCard, SideName } from '../../content/reviewer';
import { MediaService, spellingsInField } from '../media';

const MAX_KEPT_CARDS = 30;
/** Long enough for a card to be answered. A script in the media folder may have changed since. */
const KEPT_MS = 10 * 60_000;

type Sides = Record<SideName, Promise<Drawing>>;

/** A card that is not saved yet has neither. */
export type ReadableCard = RenderedCard & { cardId?: number; reps?: number };

/** One browser serves every collection. */
@Injectable()
export class SharedBrowser implements OnModuleDestroy {
  private browser?: Promise<CardBrowser | undefined>;

  constructor(private readonly settings: Settings) {}

  get(): Promise<CardBrowser | undefined> {
    return (this.browser ??= this.findBrowser());
  }

  async onModuleDestroy(): Promise<void> {
    const { browser } = this;
    this.browser = Promise.resolve(undefined);
    await (await browser)?.close();
  }

  private async findBrowser(): Promise<CardBrowser | undefined> {
    if (this.settings.browser === false) return undefined;
    const executable = this.settings.browser ?? (await import('../../browser/installed')).installedBrowser();
    return executable ? new (await import('../../browser/card-browser')).CardBrowser(executable) : undefined;
  }
}

/** Cards as the browser drew them, kept so that an answer, or a card that was read ahead, costs nothing. */
@Injectable()
export class DrawingsService {
  private readonly kept = new Map<string, { sides: Sides; until: number }>();

  constructor(
    private readonly browser: SharedBrowser,
    private readonly media: MediaService,
  ) {}

  /** Undefined where there is no browser. Both sides are drawn, whichever is asked for. */
  async draw(card: ReadableCard, side: SideName): Promise<Drawing | undefined> {
    const browser = await this.browser.get();
    if (!browser) return undefined;

    // Choices keep their order through one review, and are shuffled anew for the next.
    const seed = (card.cardId ?? 0) + (card.reps ?? 0);
    const key = createHash('sha256')
      .update([seed, card.ord, card.question, card.answer].join('\0'))
      .digest('hex');
    const known = this.kept.get(key);
    if (known && Date.now() < known.until) return known.sides[side];

    const html = card.question + card.answer;
    const sides = browser.draw(card, seed, async (name) =>
      isOwnMedia(name, html) ? this.media.retrieve(spellingsInField(name)) : undefined,
    );
    this.kept.delete(key);
    this.kept.set(key, { sides, until: Date.now() + KEPT_MS });
    for (const oldest of [...this.kept.keys()].slice(0, -MAX_KEPT_CARDS)) this.kept.delete(oldest);
    // The user may be about to add the file that was missing.
    void sides.answer.then(
      (answer) => 'page' in answer && answer.mishap === 'is missing' && this.kept.delete(key),
    );
    return sides[side];
  }

  /** An SVG file as a PNG one. Undefined where there is no browser, or the file is damaged. */
  async photograph(svg: Buffer): Promise<Buffer | undefined> {
    // The page takes a screenshot of any picture that is clipped.
    const style = 'width: 720px; max-height: 540px; object-fit: contain; clip-path: inset(0)';
    const question = `<img src="${DRAWING_PREFIX}${svg.toString('base64')}" style="${style}" onerror="this.remove()">`;
    const drawing = await this.draw({ question, answer: '', fields: {}, ord: 0 }, 'question');
    return drawing && 'pictures' in drawing ? drawing.pictures[0] : undefined;
  }
}
