import type { NoteType } from '../../../collection';
import type { RenderedCard } from '../../../content/reviewer';
import { soundsOf } from '../../../content/sounds';
import { fieldsShownBy } from '../../../content/template';
import type { CardReader } from '../../card-text';
import { answerSide, questionSide } from '../side';
import type { ShownDraft } from './protocol';

type Template = NoteType['templates'][number];

export function templateOf(type: NoteType, ord: number): Template | undefined {
  return type.templates[type.isCloze ? 0 : ord];
}

/** Of these fields, the first that the front shows, and the first that only the back does. */
export function pictureFieldsOf(
  names: string[],
  template: Template | undefined,
): ShownDraft['pictureFields'] {
  const shownBy = (side = ''): string[] => fieldsShownBy(side).filter((name) => names.includes(name));
  const asked = shownBy(template?.front);
  const front = asked[0] ?? names[0] ?? '';
  return { front, back: shownBy(template?.back).find((name) => !asked.includes(name)) ?? front };
}

/** A card that is not in the collection yet, as the study view would show it. */
export async function sidesOf(
  card: RenderedCard,
  type: NoteType,
  reader: CardReader,
): Promise<ShownDraft['card']> {
  const template = templateOf(type, card.ord);
  const sounds = {
    q: soundsOf(card, 'question', template?.front ?? ''),
    a: soundsOf(card, 'answer', template?.back ?? ''),
  };
  const { front, back = front } = await reader.read(card, { withAnswer: true });
  return { front: questionSide(card, front, sounds), back: answerSide(card, back, sounds, '') };
}
