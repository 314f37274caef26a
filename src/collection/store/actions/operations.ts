import type { NoteInfo } from '../../actions/notes';
import type { ActionName, ParamsOf, ResultOf } from '../../actions/vocabulary';
import { FIELD_SEPARATOR } from '../../apkg/rows';
import type { NoteType } from '../../note-type';
import type { Session } from '../session';
import type { Card, Note } from '../tables';

/** What the store does for each action. It lacks those of a capability that it lacks. */
export type Operations = {
  [A in ActionName]?: (session: Session, params: ParamsOf<A>) => ResultOf<A> | Promise<ResultOf<A>>;
};

/** One result for each id, in their order. Null stands for an unknown id. */
export async function eachCard<T>(
  session: Session,
  ids: number[],
  describe: (card: Card) => T,
): Promise<(T | null)[]> {
  const cards = await session.cards(ids);
  return ids.map((id) => cards.get(id)).map((card) => (card ? describe(card) : null));
}

export function fieldsWithOrder(type: NoteType, note: Note): NoteInfo['fields'] {
  const values = note.flds.split(FIELD_SEPARATOR);
  return Object.fromEntries(type.fields.map((name, order) => [name, { value: values[order] ?? '', order }]));
}
