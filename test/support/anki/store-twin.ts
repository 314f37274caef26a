import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { difference, isEqual, omit } from 'es-toolkit';
import { sql } from 'kysely';
import { dataOf, FIRST_TIMESTAMP } from '../../../src/collection';
import { blankCard, deleteCards, saveCardsWithText } from '../../../src/collection/store/cards';
import { presetOf, sortedDecks } from '../../../src/collection/store/decks';
import { storedFile, storeFile } from '../../../src/collection/store/media';
import { tagsOf, withFields } from '../../../src/collection/store/notes';
import { rowOf } from '../../../src/collection/store/packages';
import { Requests } from '../../../src/collection/store/requests';
import { timestamp } from '../../../src/collection/store/schedule';
import { estimateMemory } from '../../../src/collection/store/scheduler';
import type { Session } from '../../../src/collection/store/session';
import { freshDatabase } from '../postgres';
import { startBridge } from './bridge';
import type { AnkiOptions, Backend } from './types';

// The tool tests seed a collection and check it in Anki's own Python. So that the same tests hold for the store, a real
// engine is its twin: the store is copied into it before each of a test's calls, and what the call changed is copied back.

const all = (session: Session, table: string): Promise<any[]> =>
  session.rows(sql.raw(`select * from ankimcp_${table}`));
const isByDay = (card: any) => card.type !== 0 && card.due < FIRST_TIMESTAMP;

export async function startStore(folder: string, options: AnkiOptions): Promise<Backend> {
  const postgres = (globalThis as any).STORE_DATABASE === 'postgres' ? await freshDatabase() : undefined;
  const file = join(folder, 'srs.db');
  const [engine, requests] = await Promise.all([
    startBridge(folder, options),
    Requests.open(postgres ? { kind: 'postgres', url: postgres.url } : { kind: 'sqlite', file }, {
      storeRetention: 0.9,
      storeNewPerDay: undefined,
    }),
  ]);
  // Both then count days from 1970.
  await engine.python(`
    col.crt = 43200
    prefs = col.get_preferences(); prefs.scheduling.rollover = 0; col.set_preferences(prefs)
    col.set_config("fsrs", True)`);

  let revision = 0;
  let catalogue: unknown;
  let last: any = { media: {}, today: await engine.call('dayNumber') };
  let engineRevision = '';

  async function inStore(writes: boolean, run: (session: Session) => Promise<void>) {
    const calls = [{ action: 'twin', params: { writes, run } }, { action: 'revision' }];
    const [outcome, now] = await requests.carryOut(calls);
    if (outcome!.error) throw outcome!.result;
    revision = now!.result as number;
  }

  async function dump() {
    engineRevision = await engine.call('revision');
    return engine.call('twinDump', { known_media: last.media });
  }

  const pull = () =>
    inStore(false, async (session) => {
      if (session.state.revision === revision) return;
      const shift = last.today - session.today;
      const listed = {
        decks: shiftLimits(sortedDecks(session), shift),
        presets: [...session.catalogue.presets.keys()].map((id) => presetOf(session, id)),
        types: [...session.catalogue.types.values()],
      };
      const digests = await session.rows<any>(sql`select name, digest from ankimcp_media`);
      const files: Record<string, string> = {};
      for (const { name } of digests.filter(({ name, digest }) => last.media[name] !== digest))
        files[name] = (await storedFile(session, name))!.toString('base64');
      await engine.call('twinLoad', {
        catalogue: isEqual(listed, catalogue) ? null : listed,
        tables: {
          notes: (await all(session, 'notes')).map((note) => ({
            ...omit(note, ['sfld', 'csum']),
            tags: note.tags && ` ${note.tags} `,
          })),
          cards: (await all(session, 'cards')).map((card) => ({
            ...rowOf(card, -shift, false),
            odue: 0,
            odid: 0,
          })),
          revlog: await all(session, 'log'),
        },
        tags: (await all(session, 'tags')).map(({ name }) => name),
        media: digests.map(({ name }) => name),
        files,
      });
      catalogue = structuredClone(listed);
      last.media = Object.fromEntries(digests.map(({ name, digest }) => [name, digest]));
      last = await dump();
    });

  async function push(mayHaveFiles: boolean) {
    if (!mayHaveFiles && engineRevision === (await engine.call('revision'))) return;
    const [before, now] = [last, await dump()];
    last = now;
    if (isEqual(omit(before, ['files']), omit(now, ['files']))) return;
    if (now.decks.some(({ preset }: any) => preset === null))
      throw new Error('The store has no filtered decks.');
    catalogue = undefined;
    await inStore(true, (session) => copyChanges(session, before, now));
    // The store keeps a studied card's memory in its own way, which the next call must see.
    const studied = ({ cards }: any) => cards.filter(({ type }: any) => type !== 0);
    if (!isEqual(studied(before), studied(now))) revision = 0;
  }

  const turn = new Mutex();
  const throughTwin = <T>(mayHaveFiles: boolean, work: () => Promise<T>) =>
    turn.runExclusive(async () => {
      await pull();
      const result = await work();
      await push(mayHaveFiles);
      return result;
    });

  return {
    env: { TOOLSETS: 'store', ...(postgres ? { SRS_DATABASE_URL: postgres.url } : { SRS_DB: file }) },
    call: (action, params) => throughTwin(/Media/.test(action), () => engine.call(action, params)),
    python: (code) => throughTwin(/media/.test(code), () => engine.python(code)),
    async stop() {
      await Promise.all([engine.stop(), requests.database.close()]);
      await postgres?.drop();
    },
  };
}

/** A limit for one day names that day. */
function shiftLimits(decks: any[], shift: number) {
  const moved = (limit: any) => limit && { ...limit, today: limit.today + shift };
  return decks.map(({ own, ...deck }) => ({
    ...deck,
    own: { ...own, newLimitToday: moved(own.newLimitToday), reviewLimitToday: moved(own.reviewLimitToday) },
  }));
}

async function copyChanges(session: Session, before: any, now: any) {
  const shift = session.today - now.today;
  const changesOf = (part: string) => {
    const old = new Map<number, any>(before[part].map((row: any) => [row.id, row]));
    const changed: any[] = now[part].filter((row: any) => !isEqual(row, old.get(row.id)));
    return {
      changed,
      gone: difference(
        [...old.keys()],
        now[part].map(({ id }: any) => id),
      ) as number[],
    };
  };

  for (const kind of ['decks', 'presets', 'types'] as const) {
    const { changed, gone } = changesOf(kind);
    for (const item of kind === 'decks' ? shiftLimits(changed, shift) : changed)
      await session.list(kind, item);
    for (const id of gone) await session.unlist(kind, id);
    for (const { id } of changed) session.noteId(id);
  }
  await session.remove(
    'ankimcp_media',
    'name',
    difference(Object.keys(before.media), Object.keys(now.media)),
  );
  for (const [name, data] of Object.entries<string>(now.files))
    await storeFile(session, name, Buffer.from(data, 'base64'));
  await session.remove('ankimcp_tags', 'name', difference(before.tags, now.tags));
  await session.put(
    'ankimcp_tags',
    now.tags.map((name: string) => ({ name })),
  );
  session.catalogue.tags = undefined;

  const log = changesOf('revlog');
  await session.remove('ankimcp_log', 'id', log.gone);
  await session.put('ankimcp_log', log.changed);

  const edited = changesOf('notes').changed.map((note) => ({
    ...withFields(session, { ...note, tags: tagsOf(note).join(' ') }, note.flds.split('\x1f')),
    mod: note.mod,
  }));
  for (const { id } of edited) session.noteId(id);
  await session.put('ankimcp_notes', edited);

  const { changed, gone } = changesOf('cards');
  const cards = await session.cards(changed.map(({ id }) => id));
  const logs = await session.logs(changed.map(({ id }) => id));
  for (const row of changed) {
    const { memory, position = null, lastReview } = dataOf(row);
    const known = memory
      ? { stability: memory[0], difficulty: memory[1] }
      : estimateMemory(logs[row.id] ?? [], row.ivl);
    cards.set(row.id, {
      ...(cards.get(row.id) ?? blankCard(row, timestamp(session.now))),
      ...(omit(row, ['odue', 'odid', 'data']) as object),
      ...(row.type === 0 ? { stability: null, difficulty: null } : known),
      due: row.due + (isByDay(row) ? shift : 0),
      position,
      reviewed: lastReview ? lastReview * 1000 : (logs[row.id]?.findLast(({ ease }) => ease > 0)?.id ?? null),
    });
  }
  await deleteCards(
    session,
    [...(await session.cards(gone)).values()].map((card) => ({ ...card, nid: 0 })),
  );
  await session.remove('ankimcp_notes', 'id', changesOf('notes').gone);
  const reworded = await session.cards(
    edited.map(({ id }) => id),
    'nid',
  );
  const saved = [...new Map([...reworded, ...cards]).values()];
  await saveCardsWithText(session, saved, [...(await session.notes(saved.map(({ nid }) => nid))).values()]);
}
