import { Injectable } from '@nestjs/common';
import { difference } from 'es-toolkit';
import type { CardInfo } from '../../collection';
import { DRAWN_PREFIX } from '../../browser/protocol';
import { withoutMarkup } from '../../content/markup';
import { type Mask, occlusionOf } from '../../content/occlusion';
import { overlayMasks, overlayOf } from '../../content/occlusion-overlay';
import { isSvg, type Picture } from '../../content/picture';
import { PLAY_MARKER } from '../../content/reviewer';
import { soundsOf } from '../../content/sounds';
import { AnkimcpError, InputError } from '../../errors';
import { fitPicture } from '../../formats/parsing/cards';
import { count } from '../../toolkit';
import { unlessTooIntricate, watchedIfLong } from '../../watchdog';
import { MediaService, spellingsInField } from '../media';
import { NoteTypesService } from '../note-types';
import { DrawingsService, type ReadCard } from '../card-text';

const MAX_PICTURES = 4;
const NOT_DRAWN = /<(title|desc|metadata)\b[^]*?(?:<\/\1>|$)/g;
const NOT_LATIN = /(?!\p{sc=Latin})\p{L}/u;
const NOT_SENT = 'A picture was not sent';

export interface Pictures {
  pictures: Picture[];
  /** Why any were left out. They name no file, because a name can give the answer away. */
  problems: string[];
}

/** The pictures and sounds on a card. */
@Injectable()
export class CardMediaService {
  constructor(
    private readonly media: MediaService,
    private readonly noteTypes: NoteTypesService,
    private readonly drawings: DrawingsService,
  ) {}

  /** For each side, the file or speech behind `[anki:play:q:N]` and `[anki:play:a:N]`. */
  async sounds(card: CardInfo): Promise<{ q: string[]; a: string[] }> {
    if (!(card.question + card.answer).match(PLAY_MARKER)) return { q: [], a: [] };
    const [type] = await this.noteTypes.load([card.modelName]);
    // All cards of a cloze note share its one template.
    const template = type?.templates[card.ord] ?? type?.templates[0];
    return {
      q: soundsOf(card, 'question', template?.front ?? ''),
      a: soundsOf(card, 'answer', template?.back ?? ''),
    };
  }

  async pictures(card: CardInfo, { front, back }: ReadCard): Promise<Pictures> {
    if ((back ?? front).unreadable) return { pictures: [], problems: [] };
    const html = back ? card.answer : card.question;
    const found = unlessTooIntricate(() =>
      watchedIfLong(html + card.question, () => ({
        occlusion: occlusionOf(html),
        overlay: overlayOf(html),
        askedOverlay: overlayOf(card.question),
      })),
    );
    if (!found) return { pictures: [], problems: [`${NOT_SENT}: its masks are too intricate to read.`] };
    const { occlusion, overlay, askedOverlay } = found;
    const { drawn } = back?.pictures.some(isDrawn) ? back : front;
    // A screenshot has its masks on it already.
    const masked = drawn?.pictures.length ? undefined : (occlusion ?? overlay)?.picture;
    const masksOf = async (src: string): Promise<Mask[]> => {
      if (src !== masked) return [];
      if (!overlay) return occlusion?.masks ?? [];
      const svg = (await this.read(overlay.maskFile)).toString();
      return watchedIfLong(svg, () => overlayMasks(svg));
    };

    // The answer's own pictures come first: the question's have usually been seen.
    const asked = front.pictures.filter((src) => !isDrawn(src) || drawn === front.drawn);
    const added = difference(back?.pictures ?? [], asked);
    const maskFiles = [overlay, askedOverlay].map((each) => each?.maskFile);
    const all = [...new Set([...(masked ? [masked] : []), ...added, ...asked])];
    const sources = all.filter((src) => !maskFiles.includes(src));

    const read = async (src: string): Promise<Buffer> => {
      if (!back && front.covered.includes(src)) {
        throw new InputError('something lies on it that only a browser can draw, and may hide the answer');
      }
      return (
        (isDrawn(src) && drawn?.pictures[Number(src.slice(DRAWN_PREFIX.length))]) || this.readPicture(src)
      );
    };
    const outcomes = await Promise.all(
      sources.slice(0, MAX_PICTURES).map((src) => prepare(read(src), masksOf(src))),
    );
    const problems = outcomes.filter((outcome) => typeof outcome === 'string');
    if (sources.length > MAX_PICTURES) {
      problems.push(`Only ${MAX_PICTURES} of ${count(sources.length, 'picture')} were sent.`);
    }
    return { pictures: outcomes.filter((outcome) => typeof outcome !== 'string'), problems };
  }

  /** Our own SVG renderer has one Latin font, so lettering goes to the browser if there is one. */
  private async readPicture(src: string): Promise<Buffer> {
    const bytes = await this.read(src);
    if (!isSvg(bytes) || !bytes.includes('<text')) return bytes;
    const photograph = await this.drawings.photograph(bytes);
    const lettering = (): string => withoutMarkup(bytes.toString().replace(NOT_DRAWN, ''));
    if (!photograph && NOT_LATIN.test(lettering()))
      throw new InputError('its lettering can be drawn only by Chrome, Edge or Chromium');
    return photograph ?? bytes;
  }

  private async read(src: string): Promise<Buffer> {
    const embedded = /^data:[^,]*;base64,/.exec(src)?.[0];
    if (embedded) return Buffer.from(src.slice(embedded.length), 'base64');
    if (/^(https?:)?\/\//i.test(src)) throw new InputError('it is on the web, not in the collection');

    const bytes = await this.media.retrieve(spellingsInField(src));
    if (bytes) return bytes;
    throw new InputError("its file is missing (Anki's Tools > Check Media lists such files)");
  }
}

function isDrawn(src: string): boolean {
  return src.startsWith(DRAWN_PREFIX);
}

/** The picture, or a sentence on why there is none. */
async function prepare(bytes: Promise<Buffer>, masks: Promise<Mask[]>): Promise<Picture | string> {
  try {
    return await fitPicture(...(await Promise.all([bytes, masks])));
  } catch (error) {
    if (!(error instanceof AnkimcpError)) throw error;
    return `${NOT_SENT}: ${error.message.replace(/\.$/, '')}.`;
  }
}
