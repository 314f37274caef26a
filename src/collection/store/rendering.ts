import { chunk } from 'es-toolkit';
import { withFormulaPictures } from '../../content/formula-pictures';
import type { RenderedCard } from '../../content/reviewer';
import { renderCard } from '../../content/template';
import type { Side } from '../../content/text';
import { yieldIfBusy } from '../../event-loop';
import { PlainReader } from '../../formats/parsing/plain-reader';
import { TooIntricateError, unlessTooIntricate, watchedIfLong } from '../../watchdog';
import { FIELD_SEPARATOR } from '../apkg/rows';
import { asStored } from '../names';
import { deckOf } from './decks';
import { storedFile } from './media';
import { namedFields, tagsOf, typeOf } from './notes';
import { clozeSides, type Sides, textOf } from './plain/text';
import type { Session } from './session';
import { STOCK_IDS } from './stock';
import type { Card, Note } from './tables';
// A card's sides: as Anki renders them, and as the plain text of `cards`.

const TOO_INTRICATE = '[too intricate to read; notesInfo has its fields]';
const CARDS_PER_READING = 200;

// What the reading of a card writes for an assistant, and means nothing on a plain card.
const CONTROLS = /\[folded: [^\]\n]*, in notesInfo\]\n?|\[type the answer\]/g;

export function rendered(session: Session, card: Card, note: Note): RenderedCard {
  const type = typeOf(session, note.mid);
  const content = {
    fields: namedFields(type, note),
    tags: tagsOf(note),
    deckName: deckOf(session, card.did).name,
  };
  const { front = '', back = '' } = type.templates[type.isCloze ? 0 : card.ord] ?? {};
  const extension = session.catalogue.types.get(note.mid)?.latexsvg ? 'svg' : 'png';
  const render = (): RenderedCard => {
    const { question, answer, ...rest } = renderCard(type, content, card);
    return {
      ...rest,
      question: withFormulaPictures(question, extension),
      answer: withFormulaPictures(answer, extension),
    };
  };
  const fallback = { ord: card.ord, fields: {}, question: TOO_INTRICATE, answer: TOO_INTRICATE };
  return unlessTooIntricate(() => watchedIfLong(note.flds + front + back, render)) ?? fallback;
}

/** In the order of `cards`. */
export async function plainSides(
  session: Session,
  cards: Card[],
  notes: Map<number, Note>,
): Promise<Sides[]> {
  const noteOf = ({ nid }: Card): Note => notes.get(nid) as Note;
  const sides = cards.map((card) => stockSides(card, noteOf(card)));
  // A template's style sheets decide which of its text shows.
  const reader = new PlainReader(async (href) =>
    String((await storedFile(session, href.replace(/^\.?\/|[?#].*/g, ''))) ?? ''),
  );
  const unread = [...cards.entries()].filter(([at]) => !sides[at]);
  for (const some of chunk(unread, CARDS_PER_READING)) {
    const shown = some.map(([, card]) => rendered(session, card, noteOf(card)));
    reader.expect(shown, true);
    for (const [i, [at]] of some.entries()) {
      sides[at] = await read(reader, shown[i] as RenderedCard);
      await yieldIfBusy();
    }
  }
  return sides as Sides[];
}

/** Text that was given as text comes back to the character, and with no page to lay out. */
function stockSides({ ord }: Card, { mid, flds }: Note): Sides | undefined {
  if (mid !== STOCK_IDS.basic && mid !== STOCK_IDS.reversed && mid !== STOCK_IDS.cloze) return undefined;
  const [first, second] = flds.split(FIELD_SEPARATOR).map(textOf);
  if (first === undefined || second === undefined) return undefined;
  if (mid === STOCK_IDS.cloze)
    return unlessTooIntricate(() => watchedIfLong(first, () => clozeSides(first, second, ord + 1)));
  return ord === 0 ? { front: first, back: second } : { front: second, back: first };
}

async function read(reader: PlainReader, card: RenderedCard): Promise<Sides> {
  const plain = ({ text }: Side): string => asStored(text.replace(CONTROLS, '').trim());
  try {
    const front = await reader.read(card);
    return { front: plain(front), back: plain(await reader.read(card, front)) };
  } catch (error) {
    if (!(error instanceof TooIntricateError)) throw error;
    return { front: TOO_INTRICATE, back: TOO_INTRICATE };
  }
}
