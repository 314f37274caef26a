import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../anki';
import { type Mask, occlusionOf } from '../../content/occlusion';
import { overlayMasks, overlayOf } from '../../content/occlusion-overlay';
import { type Picture, preparePicture } from '../../content/picture';
import { soundsOf } from '../../content/sounds';
import { backOf, frontOf, PLAY_MARKER } from '../../content/text';
import { AnkimcpError, InputError } from '../../errors';
import { count } from '../../toolkit';
import { MediaService, spellingsInField } from '../media';
import { NoteTypesService } from '../note-types';

const MAX_PICTURES = 4;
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

  async pictures(card: CardInfo, withAnswer: boolean): Promise<Pictures> {
    const html = withAnswer ? card.answer : card.question;
    const occlusion = occlusionOf(html);
    const overlay = overlayOf(html);
    const masked = (occlusion ?? overlay)?.picture;
    const masksOf = async (src: string): Promise<Mask[]> => {
      if (src !== masked) return [];
      return overlay
        ? overlayMasks((await this.read(overlay.maskFile)).toString())
        : (occlusion?.masks ?? []);
    };

    // The answer's own pictures come first: the question's have usually been seen.
    const front = frontOf(card).pictures;
    const back = withAnswer ? backOf(card).pictures.filter((src) => !front.includes(src)) : [];
    const maskFiles = [overlay, overlayOf(card.question)].map((each) => each?.maskFile);
    const all = [...new Set([...(masked ? [masked] : []), ...back, ...front])];
    const sources = all.filter((src) => !maskFiles.includes(src));

    const outcomes = await Promise.all(
      sources.slice(0, MAX_PICTURES).map((src) => this.prepare(src, masksOf)),
    );
    const problems = outcomes.filter((outcome) => typeof outcome === 'string');
    if (sources.length > MAX_PICTURES) {
      problems.push(`Only ${MAX_PICTURES} of ${count(sources.length, 'picture')} were sent.`);
    }
    return { pictures: outcomes.filter((outcome) => typeof outcome !== 'string'), problems };
  }

  /** The picture, or a sentence on why there is none. */
  private async prepare(src: string, masksOf: (src: string) => Promise<Mask[]>): Promise<Picture | string> {
    try {
      const [bytes, masks] = await Promise.all([this.read(src), masksOf(src)]);
      return await preparePicture(bytes, masks);
    } catch (error) {
      if (!(error instanceof AnkimcpError)) throw error;
      return `${NOT_SENT}: ${error.message.replace(/\.$/, '')}.`;
    }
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
