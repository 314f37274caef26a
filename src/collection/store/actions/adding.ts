import { groupBy } from 'es-toolkit';
import { sql } from 'kysely';
import { mapYielding } from '../../../event-loop';
import type { Addition, NewNote } from '../../actions/notes';
import { FIELD_SEPARATOR } from '../../apkg/rows';
import { isWithin } from '../../decks';
import { asStored } from '../../names';
import { newCards, saveCardsWithText } from '../cards';
import { deckNamed, deckOf, ensureDecks } from '../decks';
import { checksumOf, newGuid, ordinalsOf, registerTags, stripped, typeNamed, withFields } from '../notes';
import type { Session } from '../session';
import type { Card, Note } from '../tables';
import type { Operations } from './operations';

/** The most that one transaction adds. */
const NOTES_AT_ONCE = 10_000;

export const addingOperations: Operations = {
  async canAddNotesWithErrorDetail(session, { notes }) {
    const verdicts = [];
    for (const draft of notes) {
      const error = await whyRefused(session, draft);
      verdicts.push({ canAdd: !error, error });
    }
    return verdicts;
  },

  async addNewNotes(session, { notes, inBulk }) {
    if (inBulk) return add(session, notes.slice(0, NOTES_AT_ONCE));
    const outcomes: Addition[] = [];
    // One by one, since each may repeat the one before.
    for (const draft of notes) {
      const error = await whyRefused(session, draft);
      outcomes.push(...(error ? [{ error }] : await add(session, [draft])));
    }
    return outcomes;
  },
};

export function notesWithFronts(session: Session, types: number[], fronts: string[]): Promise<number[]> {
  return session.ids(sql`select id from ankimcp_notes
    where ${session.among('csum', fronts.map(checksumOf))} and ${session.among('mid', types)}`);
}

async function add(session: Session, drafts: NewNote[]): Promise<Addition[]> {
  const deckId = await ensureDecks(
    session,
    drafts.map(({ deckName }) => deckName),
  );
  const tags = await registerTags(
    session,
    drafts.map((draft) => draft.tags ?? []),
  );
  const notes = await mapYielding(drafts.entries(), ([at, draft]) => {
    const { id: mid, flds } = typeNamed(session, draft.modelName);
    const note = { id: session.newId(), guid: newGuid(), mid, tags: tags[at] ?? '' };
    return withFields(
      session,
      note,
      flds.map(({ name }) => valueIn(draft, name)),
    );
  });
  const wanted = notes.flatMap((note, at) => {
    const { deckName, cardIds } = drafts[at] as NewNote;
    const [ordinals, due] = [ordinalsOf(session, note), session.state.position++];
    return (ordinals.length > 0 ? ordinals : [0]).map((ord) => ({
      id: cardIds?.[ord],
      nid: note.id,
      did: deckId(deckName),
      ord,
      due,
    }));
  });
  await session.put('ankimcp_notes', notes);
  const cards = await newCards(session, wanted);
  await saveCardsWithText(session, cards, notes);
  const byNote = groupBy(cards, ({ nid }) => nid);
  return notes.map(({ id }) => ({ noteId: id, cards: byNote[id]?.map((card) => card.id) }));
}

const valueIn = ({ fields }: NewNote, name: string): string =>
  Object.hasOwn(fields, name) ? (fields[name] ?? '') : '';

/** In Anki's words. */
async function whyRefused(session: Session, draft: NewNote): Promise<string | undefined> {
  const { id: mid, flds } = typeNamed(session, draft.modelName);
  const deck = deckNamed(session, draft.deckName);
  if (!deck) return `deck was not found: ${draft.deckName}`;
  const first = asStored(valueIn(draft, flds[0]?.name ?? ''));
  if (!stripped(first).trim()) return 'cannot create note because it is empty';

  const { allowDuplicate, duplicateScope, duplicateScopeOptions: scope } = draft.options ?? {};
  if (allowDuplicate) return undefined;
  const root = scope?.deckName ? deckNamed(session, scope.deckName) : deck;
  const isInScope = (did: number): boolean =>
    duplicateScope !== 'deck' ||
    did === root?.id ||
    (!!root && !!scope?.checkChildren && isWithin(deckOf(session, did), root));
  const alike = await session.rows<Note & Card>(sql`
    select mid, flds, did from ankimcp_notes n join ankimcp_cards on nid = n.id where csum = ${checksumOf(first)}`);
  const isDuplicate = alike.some(
    (other) =>
      (other.mid === mid || scope?.checkAllModels) &&
      isInScope(other.did) &&
      stripped(other.flds.split(FIELD_SEPARATOR)[0] ?? '') === stripped(first),
  );
  return isDuplicate ? 'cannot create note because it is a duplicate' : undefined;
}
