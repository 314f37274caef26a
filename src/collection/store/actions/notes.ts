import { chunk, difference, groupBy } from 'es-toolkit';
import { sql } from 'kysely';
import { mapYielding, yieldIfBusy } from '../../../event-loop';
import { CARD_TYPE } from '../../actions/cards';
import { NOTES_PER_STEP } from '../../actions/notes';
import { DEFAULT_DECK_ID } from '../../decks';
import { folded, sameName } from '../../names';
import { deleteCards, newCards, saveCardsWithText } from '../cards';
import {
  editTags,
  knownTags,
  namedFields,
  ordinalsOf,
  sortedNames,
  tagsOf,
  typeOf,
  withFields,
} from '../notes';
import { matching } from '../search/conditions';
import { refusal, type Session } from '../session';
import type { Card, Note } from '../tables';
import { fieldsWithOrder, type Operations } from './operations';

export const noteOperations: Operations = {
  findNotes,

  async notesInfo(session, params) {
    const ids = 'notes' in params ? params.notes : await findNotes(session, params);
    const notes = await session.notes(ids);
    const cards = groupBy(
      await session.rows<Card>(
        sql`select id, nid from ankimcp_cards where ${session.among('nid', ids)} order by ord`,
      ),
      ({ nid }) => nid,
    );
    return ids.map((noteId) => {
      const note = notes.get(noteId);
      if (!note) return undefined;
      const type = typeOf(session, note.mid);
      const own = (cards[noteId] ?? []).map(({ id }) => id);
      return {
        noteId,
        modelName: type.name,
        tags: tagsOf(note),
        fields: fieldsWithOrder(type, note),
        cards: own,
        mod: note.mod,
      };
    });
  },

  async updateNotes(session, { notes: edits }) {
    const notes = await session.notes(edits.map(({ id }) => id));
    const edited = await mapYielding(edits, ({ id, fields }) => {
      const before = notes.get(id);
      if (!before) throw refusal(`Note was not found: ${id}`);
      const type = typeOf(session, before.mid);
      const values = { ...namedFields(type, before), ...fields };
      return {
        before,
        after: withFields(
          session,
          before,
          type.fields.map((name) => values[name] ?? ''),
        ),
      };
    });
    await saveEdits(session, edited);
  },

  async emptyCards(session) {
    const found = [];
    for (const ids of chunk(await findNotes(session, { query: '' }), NOTES_PER_STEP)) {
      const byNote = groupBy([...(await session.cards(ids, 'nid')).values()], ({ nid }) => nid);
      for (const note of (await session.notes(ids)).values()) {
        const [own = [], asking] = [byNote[note.id], ordinalsOf(session, note)];
        const cards = own.flatMap(({ id, ord }) => (asking.includes(ord) ? [] : id));
        if (cards.length > 0) found.push({ note: note.id, cards, isAll: cards.length === own.length });
      }
      await yieldIfBusy();
    }
    return found;
  },

  deleteNotes,
  discardNotes: deleteNotes,
  notesPerDiscard: () => null,
  deletedBefore: () => [],

  getTags: async (session) => sortedNames([...(await knownTags(session)).values()]),

  async tagsOfNotes(session, { notes: ids }) {
    const notes = await session.notes(ids);
    return ids.map((id) => notes.get(id)).map((note) => (note ? tagsOf(note) : null));
  },

  addTags: (session, { notes, tags }) => editTags(session, notes, (own) => [...own, tags]),

  removeTags(session, { notes, tags }) {
    const going = new Set(tagsOf({ tags }).map(folded));
    const stays = (tag: string): boolean =>
      !tag.split('::').some((_, depth, levels) => going.has(folded(levels.slice(0, depth + 1).join('::'))));
    return editTags(session, notes, (own) => own.filter(stays));
  },

  replaceTags: (session, { notes, tag_to_replace: from, replace_with_tag: to }) =>
    editTags(session, notes, (own) => own.map((tag) => (sameName(tag, from) ? to : tag))),

  async clearUnusedTags(session) {
    const used = (await session.rows<Note>(sql`select distinct tags from ankimcp_notes`)).flatMap(tagsOf);
    await session.remove('ankimcp_tags', 'name', difference([...(await knownTags(session)).values()], used));
    session.catalogue.tags = undefined;
  },
};

async function findNotes(session: Session, { query }: { query: string }): Promise<number[]> {
  return session.ids(sql`select distinct c.nid as id ${await matching(session, query)}`);
}

async function deleteNotes(session: Session, { notes }: { notes: number[] }): Promise<void> {
  await deleteCards(session, [...(await session.cards(notes, 'nid')).values()]);
}

/** Unlike Anki, it makes only the cards that the edit asks for: one that was deleted by itself stays deleted. */
async function saveEdits(session: Session, edits: { before: Note; after: Note }[]): Promise<void> {
  const notes = edits.map(({ after }) => after);
  const existing = [
    ...(
      await session.cards(
        notes.map(({ id }) => id),
        'nid',
      )
    ).values(),
  ];
  const byNote = groupBy(existing, ({ nid }) => nid);
  const wanted = edits.flatMap(({ before, after }) => {
    const siblings = byNote[after.id] ?? [];
    const gained = difference(ordinalsOf(session, after), [
      ...ordinalsOf(session, before),
      ...siblings.map(({ ord }) => ord),
    ]);
    const did = siblings[0]?.did ?? DEFAULT_DECK_ID;
    const place = siblings.find(({ type }) => type === CARD_TYPE.new)?.due;
    return gained.map((ord) => ({ nid: after.id, did, ord, due: place ?? session.state.position++ }));
  });
  await session.put('ankimcp_notes', notes);
  await saveCardsWithText(session, [...existing, ...(await newCards(session, wanted))], notes);
}
