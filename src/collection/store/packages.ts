import { clamp, groupBy, isNil, mapValues, omitBy, pick, uniq, uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import { z } from 'zod';
import { legalName } from '../../content/media-names';
import { mapYielding } from '../../event-loop';
import { CARD_TYPE, FIRST_TIMESTAMP } from '../actions/cards';
import { isAnswer } from '../actions/statistics';
import type { AnkiPackage } from '../apkg/anki-package';
import type { PackageNoteType } from '../apkg/catalogue';
import { buildPackage, type PackageContents } from '../apkg/new-package';
import { type CardRow, dataOf, FIELD_SEPARATOR, type NoteRow, type ReviewRow } from '../apkg/rows';
import { dropStrays } from '../apkg/strays';
import type { Placement } from '../collection';
import { DAY_MS, DEFAULT_ROLLOVER, HOUR_MS } from '../days';
import { DEFAULT_DECK_ID, isWithin } from '../decks';
import { asStored, findName } from '../names';
import { newCards, saveCardsWithText } from './cards';
import { deckNamed, ensureDeck, sortedDecks } from './decks';
import { fileNames, storedFile, storeFile } from './media';
import { registerTags, sortFieldOf, tagsOf, typeOf, withFields } from './notes';
import { timeText } from './schedule';
import { estimateMemory } from './scheduler';
import type { Session } from './session';
import type { Card, Note } from './tables';
// Notes on their way into the store from an `.apkg` file, and out of it into one.

/** A package's count of days starts this long ago, so that an overdue card has a day to be due on. */
const DAYS_BACK = 3650;

/** An export moves a review on by a millisecond or so, where another card has one at the same time. */
const SAME_REVIEW_MS = 1000;

/** What a backup keeps of a card in its `data`, beyond Anki's values. */
type Exact = Pick<Card, 'due_time' | 'created' | 'reviewed'>;

/** Gives the ids of the notes that arrived. One whose hidden id the store has is left out, as in Anki. */
export async function importPackage(session: Session, copy: AnkiPackage): Promise<number[]> {
  const all = uniqBy(copy.notes(), ({ guid }) => guid);
  const known = await notesByGuid(
    session,
    all.map(({ guid }) => guid),
  );
  const notes = all.filter((_, at) => known[at] === null);
  const taken = await session.notes(notes.map(({ id }) => id));
  for (const { id } of notes) session.noteId(id);
  const noteIds = new Map(notes.map(({ id }) => [id, taken.has(id) ? session.newId() : id]));
  const cards = copy.cards().filter(({ nid }) => noteIds.has(nid));

  const decks = new Map<number, number>();
  const homes = new Set(cards.map(({ did }) => did));
  const listed = copy.catalogue.deckSettings().sort((a, b) => a.name.length - b.name.length);
  const used = listed.filter(({ id }) => homes.has(id));
  for (const { id, name, description } of listed.filter((deck) =>
    used.some((home) => isWithin(home, deck)),
  )) {
    const isNew = !deckNamed(session, name);
    const deck = await ensureDeck(session, name);
    if (isNew)
      await session.list('decks', {
        ...deck,
        own: { ...deck.own, desc: description.text, md: description.isMarkdown },
      });
    decks.set(id, deck.id);
  }

  const arrived = notes.map((note) => ({ ...note, id: noteIds.get(note.id) as number }));
  const placed = cards.map((card) => ({
    ...card,
    nid: noteIds.get(card.nid) as number,
    did: decks.get(card.did) ?? DEFAULT_DECK_ID,
  }));
  await receive(session, copy, arrived, placed);
  return arrived.map(({ id }) => id);
}

/** Brings back the notes and cards that are missing, under their own ids. */
export async function restorePackage(
  session: Session,
  copy: AnkiPackage,
  placements: Placement[],
): Promise<void> {
  const places = new Map(placements.map(({ id, did, flags }) => [id, { did, flags }]));
  const cards = await session.cards([...places.keys()]);
  const missing = copy.cards().filter(({ id }) => places.has(id) && !cards.has(id));
  const notes = await session.notes(missing.map(({ nid }) => nid));
  const wanted = new Set(missing.map(({ nid }) => nid));
  await receive(
    session,
    copy,
    copy.notes().filter(({ id }) => wanted.has(id) && !notes.has(id)),
    missing.map((card) => ({ ...card, ...places.get(card.id) })),
    [...notes.values()],
  );
}

export async function notesByGuid(session: Session, guids: string[]): Promise<(number | null)[]> {
  const query = sql`select id, guid from ankimcp_notes where ${session.among('guid', guids.map(storedGuid))}`;
  const ids = new Map((await session.rows<Note>(query)).map(({ id, guid }) => [guid, id]));
  return guids.map((guid) => ids.get(storedGuid(guid)) ?? null);
}

const storedGuid = (guid: string): string => asStored(String(guid));

/** `present` are the notes that only get cards. */
async function receive(
  session: Session,
  copy: AnkiPackage,
  given: NoteRow[],
  rows: CardRow[],
  present: Note[] = [],
): Promise<void> {
  // First, since a card's text depends on the style sheets among them.
  const files = new Set(copy.media.size > 0 ? await fileNames(session) : []);
  for (const [name, read] of copy.media)
    if (!files.has(legalName(name))) await storeFile(session, legalName(name), Buffer.from(await read()));

  const theirs = await receiveTypes(session, copy, new Set(given.map(({ mid }) => mid)));
  const tags = await registerTags(session, given.map(tagsOf));
  const notes = await mapYielding(given.entries(), ([at, note]) => {
    const [values, names = []] = [note.flds.split(FIELD_SEPARATOR), theirs.get(note.mid)?.fields];
    const fields = typeOf(session, note.mid).fields.map((name) => values[names.indexOf(name)] ?? '');
    return withFields(session, { ...note, guid: storedGuid(note.guid), tags: tags[at] ?? '' }, fields);
  });
  await session.put('ankimcp_notes', notes);

  const types = new Map(notes.map(({ id, mid }) => [id, mid]));
  const ordOf = ({ nid, ord }: CardRow): number => {
    const mid = types.get(nid) ?? 0;
    const name = theirs.get(mid)?.templates[ord];
    const type = name === undefined ? undefined : typeOf(session, mid);
    return !type || type.isCloze
      ? ord
      : Math.max(
          0,
          type.templates.findIndex((template) => template.name === name),
        );
  };
  const blank = await newCards(
    session,
    rows.map((row) => ({ ...pick(row, ['id', 'nid', 'did', 'due']), ord: ordOf(row) })),
  );
  const logs = groupBy(
    copy.reviews().map((row) => mapValues(pick(row, LOG_COLUMNS), whole)),
    ({ cid }) => cid,
  );
  const firstDay = copy.firstDay();
  const cards = await mapYielding(rows.entries(), ([at, row]) =>
    cardFrom(row, blank[at] as Card, logs[row.id] ?? [], firstDay),
  );
  await saveCardsWithText(session, cards, notes.concat(present));
  // The log outlives a deleted card, so one that comes back may have its own already.
  const logged = await session.logs(rows.flatMap(({ id }) => (logs[id] ? id : [])));
  const brought = rows.flatMap(({ id }, at) => {
    const cid = cards[at]?.id ?? id;
    const isNew = (row: ReviewRow): boolean =>
      !logged[cid]?.some((own) => own.ease === row.ease && Math.abs(own.id - row.id) < SAME_REVIEW_MS);
    return (logs[id] ?? []).filter(isNew).map((row) => ({ ...row, cid }));
  });
  await session.put('ankimcp_log', brought);
}

const LOG_COLUMNS = ['id', 'cid', 'ease', 'ivl', 'lastIvl', 'factor', 'time', 'type'] as const;

/** A stranger's numbers may be text or fractions, which Postgres would refuse. */
const whole = (value: unknown): number => clamp(Math.round(Number(value)) || 0, -8e15, 8e15);

/** Adds those that the store lacks. Gives the package's own, whose fields and templates may be in another order. */
async function receiveTypes(
  session: Session,
  { catalogue }: AnkiPackage,
  used: Set<number>,
): Promise<Map<number, PackageNoteType>> {
  const theirs = catalogue.noteTypes().filter(({ id }) => used.has(id));
  for (const type of theirs.filter(({ id }) => !session.catalogue.types.has(id))) {
    const names = [...session.catalogue.types.values()].map(({ name }) => name);
    let name = asStored(type.name);
    while (findName(name, names) !== undefined) name += '+';
    await session.list('types', { ...catalogue.definition(type), id: type.id, name });
  }
  return new Map(theirs.map((type) => [type.id, type]));
}

function cardFrom(row: CardRow, blank: Card, log: ReviewRow[], firstDay: number): Card {
  const values = mapValues(
    pick(row, ['type', 'queue', 'due', 'ivl', 'factor', 'reps', 'lapses', 'left', 'flags']),
    whole,
  );
  const { memory, position, lastReview, exact } = dataOf(row);
  const card = {
    ...blank,
    ...values,
    type: clamp(values.type, 0, 3),
    reps: clamp(values.reps, 0, 2 ** 30),
    ...exactOf(exact),
  };
  if (card.type === CARD_TYPE.new) return card;
  const due = card.due < FIRST_TIMESTAMP ? card.due + firstDay : card.due;
  const answered =
    log.findLast(isAnswer)?.id ?? (card.type === CARD_TYPE.review ? (due - card.ivl) * DAY_MS : null);
  const reviewed = card.reviewed ?? (lastReview ? lastReview * 1000 : answered);
  return {
    ...card,
    ...(memory ? { stability: memory[0], difficulty: memory[1] } : estimateMemory(log, card.ivl)),
    due,
    position: position === undefined ? null : whole(position),
    reviewed: reviewed === null ? null : clamp(whole(reviewed), 0, Date.now()),
  };
}

const exactSchema = z.object({ due_time: timeText, created: timeText, reviewed: z.int().nullable() });
const exactOf = (kept: unknown): Exact | undefined => (kept ? exactSchema.safeParse(kept).data : undefined);

/** With their cards, reviews, note types, decks and media. A backup has no media, and has each time exactly. */
export async function exportNotes(
  session: Session,
  ids: number[],
  path: string,
  isBackup: boolean,
): Promise<void> {
  const notes = [...(await session.notes(ids)).values()];
  const cards = [...(await session.cards(ids, 'nid')).values()];
  const logs = Object.values(await session.logs(cards.map(({ id }) => id))).flat();
  const start = new Date(session.dayStart(-DAYS_BACK) + DEFAULT_ROLLOVER * HOUR_MS);
  const taken = new Set<number>();

  const made = await buildPackage({
    start,
    noteTypes: uniq(notes.map(({ mid }) => mid)).flatMap((id) => session.catalogue.types.get(id) ?? []),
    decks: sortedDecks(session).map(({ id, name, own }) => ({
      id,
      name,
      desc: own.desc ?? '',
      md: own.md === true,
    })),
    notes: notes.map((note) => ({
      ...note,
      tags: note.tags && ` ${note.tags} `,
      sfld: sortFieldOf(session, note),
    })),
    cards: cards.map((card) => rowOf(card, session.today - DAYS_BACK, isBackup)),
    // Anki's log has one row a millisecond.
    reviews: logs.map((row) => {
      let { id } = row;
      while (taken.has(id)) id++;
      taken.add(id);
      return { ...row, id };
    }),
  });
  try {
    for (const name of isBackup ? [] : await fileNames(session))
      made.media.set(name, async () => (await storedFile(session, name)) ?? Buffer.alloc(0));
    dropStrays(made);
    await made.save(path);
  } finally {
    made.close();
  }
}

export function rowOf(card: Card, firstDay: number, isBackup: boolean): PackageContents['cards'][number] {
  const { stability: s, difficulty: d, position: pos, reviewed } = card;
  const exact = isBackup ? pick(card, ['due_time', 'created', 'reviewed']) : null;
  return {
    ...pick(card, [
      'id',
      'nid',
      'did',
      'ord',
      'type',
      'queue',
      'ivl',
      'factor',
      'reps',
      'lapses',
      'left',
      'flags',
    ]),
    due: card.type === CARD_TYPE.review ? card.due - firstDay : card.due,
    data: JSON.stringify(omitBy({ s, d, pos, lrt: reviewed && Math.floor(reviewed / 1000), exact }, isNil)),
  };
}
