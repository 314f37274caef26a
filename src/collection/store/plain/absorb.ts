import { crc32 } from 'node:zlib';
import { chunk, isEqual } from 'es-toolkit';
import { sql } from 'kysely';
import { QUEUE } from '../../actions/cards';
import { blankCard, deleteCards, deleteIfCardless, withSums } from '../cards';
import { ensureDecks } from '../decks';
import { namedFields, newGuid, typeOf, withFields } from '../notes';
import { scheduleIn, scheduleOf, withSchedule, woken } from '../schedule';
import type { Session } from '../session';
import { STOCK_IDS } from '../stock';
import { type Card, type Note, type PlainCard, timeColumn } from '../tables';
import { fieldsBehind, htmlOf } from './text';

// Takes in what another program, such as srs-mcp, has done to `cards`. Its rows stay as it wrote them.

const ROWS_PER_STEP = 5000;

export async function absorbChanges(session: Session): Promise<void> {
  // New cards take their places in the order in which srs-mcp would ask them.
  const changed = await session.ids(sql`
    select card_id as id from ankimcp_changed left join cards using (card_id)
    order by ${timeColumn(session.database, 'due')}, card_id`);
  for (const ids of chunk(changed, ROWS_PER_STEP)) await absorb(session, ids);
}

export async function absorb(session: Session, ids: number[]): Promise<void> {
  const found = await session.rows<PlainCard>(
    sql`select * from cards where ${session.among('card_id', ids)}`,
  );
  const rows = new Map(found.map((row) => [row.card_id, row]));
  const known = await session.cards(ids);
  const deckId = await ensureDecks(
    session,
    found.map(({ deck }) => deck),
  );
  const takenIds = await session.notes(ids);

  const [cards, notes, left]: [Card[], Note[], number[]] = [[], [], []];
  for (const row of ids.flatMap((id) => rows.get(id) ?? [])) {
    const { card_id: id, reps } = row;
    const before = known.get(id);
    let card =
      before ?? blankCard({ id, nid: 0, did: 0, ord: 0, due: session.state.position++ }, row.created);
    const schedule = scheduleIn(row);
    if (!before || !isEqual(schedule, scheduleOf(card))) card = withSchedule(card, schedule);
    if (row.suspended) card = { ...card, queue: QUEUE.suspended };
    else if (card.queue === QUEUE.suspended) card = woken(card);

    if (!before || before.front_sum !== crc32(row.front) || before.back_sum !== crc32(row.back)) {
      const noteId = before || takenIds.has(id) ? session.newId() : id;
      const note = before
        ? await edited(session, before, row, noteId)
        : basicNote(session, noteId, row.front, row.back);
      session.noteId(note.id);
      notes.push(note);
      if (note.id !== card.nid) card = { ...card, nid: note.id, ord: 0 };
      if (before) left.push(before.nid);
    }
    cards.push(withSums({ ...card, reps, did: deckId(row.deck) }, row));
  }
  await session.put('ankimcp_notes', notes);
  await session.put('ankimcp_cards', cards);
  await deleteIfCardless(session, left);
  await deleteCards(
    session,
    [...known.values()].filter(({ id }) => !rows.has(id)),
  );
}

/** Exports have always named a plain card's note so, and Anki knows it again by that. */
function basicNote(session: Session, id: number, front: string, back: string): Note {
  const note = { id, guid: `ankimcp-${id}`, mid: STOCK_IDS.basic, tags: '' };
  return withFields(session, note, [htmlOf(front), htmlOf(back)]);
}

/** Its note with the new text. If that would change another card or has no field to go in, a Basic note of its own. */
async function edited(session: Session, card: Card, row: PlainCard, freeId: number): Promise<Note> {
  const note = (await session.notes([card.nid])).get(card.nid) as Note;
  const type = typeOf(session, note.mid);
  const fields = namedFields(type, note);
  const behind = type.isCloze ? {} : fieldsBehind(type, card.ord);
  const sides = (['front', 'back'] as const).map((side) => {
    const [field, isEdited] = [behind[side], card[`${side}_sum`] !== crc32(row[side])];
    return {
      field,
      isEdited,
      html: field === undefined || isEdited ? htmlOf(row[side]) : (fields[field] ?? ''),
    };
  });

  const isAlone = (await session.cards([note.id], 'nid')).size === 1;
  if (!isAlone || sides.some(({ field, isEdited }) => isEdited && field === undefined)) {
    const own = { id: freeId, guid: newGuid(), mid: STOCK_IDS.basic, tags: note.tags };
    return withFields(
      session,
      own,
      sides.map(({ html }) => html),
    );
  }
  return withFields(
    session,
    note,
    type.fields.map((name) => sides.find(({ field }) => field === name)?.html ?? fields[name] ?? ''),
  );
}
