import { Injectable } from '@nestjs/common';
import type { NoteType } from '../../../collection';
import { soundsOf } from '../../../content/sounds';
import { fieldsShownBy, type NoteContent } from '../../../content/template';
import { cardsOfNote } from '../../../formats/parsing/cards';
import { CardReader } from '../../card-text';
import { answerSide, questionSide } from '../side';
import { formOf } from './form';
import type { Preview } from './protocol';

/** Shows a note that is not saved yet as a sitting would. */
@Injectable()
export class Previews {
  constructor(private readonly reader: CardReader) {}

  /** The card of that ordinal, or else the first. Nothing for a note that makes no card. */
  async of(type: NoteType, note: NoteContent, ord: number): Promise<Preview | undefined> {
    const cards = await cardsOfNote(type, note);
    const card = cards.find((each) => each.ord === ord) ?? cards[0];
    if (!card) return undefined;

    const template = type.templates[type.isCloze ? 0 : card.ord] ?? { front: '', back: '' };
    const sounds = {
      q: soundsOf(card, 'question', template.front),
      a: soundsOf(card, 'answer', template.back),
    };
    const { front, back = front } = await this.reader.read(card, { withAnswer: true });
    return {
      ord: card.ord,
      ords: cards.map((each) => each.ord),
      front: questionSide(card, front, sounds),
      back: answerSide(card, back, sounds, ''),
      dropFields: dropFieldsOf(type, template),
    };
  }
}

/** The first field of text that the front shows, and the first that only the back does. */
function dropFieldsOf(type: NoteType, template: { front: string; back: string }): Preview['dropFields'] {
  const drawn = Object.values(formOf(type).occlusion ?? {});
  const names = type.fields.filter((name) => !drawn.includes(name));
  const shownBy = (side: string): string[] => fieldsShownBy(side).filter((name) => names.includes(name));
  const asked = shownBy(template.front);
  const front = asked[0] ?? names[0] ?? '';
  return { front, back: shownBy(template.back).find((name) => !asked.includes(name)) ?? front };
}
