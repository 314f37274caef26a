import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { memoize, uniq } from 'es-toolkit';
import { sql } from 'kysely';
import { withoutMarkup } from '../../content/markup';
import { cardOrdinals } from '../../content/template';
import { FIELD_SEPARATOR } from '../apkg/rows';
import { asStored, folded, sameName } from '../names';
import { fromModel, type NoteType } from '../note-type';
import { refusal, type Session, type StoredType } from './session';
import type { Note } from './tables';

// Writing notes, with their tags and the cards that they make.

/** Anki makes no card for a higher gap number. */
const MAX_CLOZE_ORD = 499;
const MEDIA_TAG =
  /<(?:img|audio|video|object)\b[^<>]{0,2000}?\b(?:src|data)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^<>]*>/gi;

const designs = new WeakMap<StoredType, NoteType>();

export function typeOf({ catalogue }: Session, id: number): NoteType & { sortField: number } {
  const stored = catalogue.types.get(id);
  if (!stored) throw refusal(`model was not found: ${id}`);
  if (!designs.has(stored))
    designs.set(stored, Object.assign(fromModel(stored), { sortField: stored.sortf ?? 0 }));
  return designs.get(stored) as ReturnType<typeof typeOf>;
}

export function typeNamed({ catalogue }: Session, name: string): StoredType {
  const types = [...catalogue.types.values()];
  const found = types.find((type) => type.name === name) ?? types.find((type) => sameName(type.name, name));
  if (!found) throw refusal(`model was not found: ${name}`);
  return found;
}

export function namedFields({ fields }: NoteType, { flds }: Pick<Note, 'flds'>): Record<string, string> {
  const values = flds.split(FIELD_SEPARATOR);
  return Object.fromEntries(fields.map((name, at) => [name, values[at] ?? '']));
}

export const tagsOf = ({ tags }: Pick<Note, 'tags'>): string[] => tags.split(/[ \u3000]/).filter(Boolean);

/** A field as Anki sorts and compares it: without markup, but with the names of its files. */
export function stripped(html: string): string {
  if (!/[<&]/.test(html)) return html;
  return withoutMarkup(html.replace(MEDIA_TAG, ' $1$2$3 ')).replaceAll('\u00a0', ' ');
}

export const checksumOf = (field: string): number =>
  crc32(stripped(asStored(field)).replaceAll('\u00a0', ' ').trim());

/** The note with this text, as it is stored. */
export function withFields(
  session: Session,
  note: Pick<Note, 'id' | 'guid' | 'mid' | 'tags'>,
  given: string[],
): Note {
  if (given.some((field) => /\p{Surrogate}/u.test(field))) throw refusal('surrogates not allowed');
  const fields = given.map(asStored);
  const sorted = fields[typeOf(session, note.mid).sortField] ?? '';
  const text = stripped(sorted);
  const { id, guid, mid, tags } = note;
  return {
    id,
    guid,
    mid,
    tags,
    mod: Math.floor(session.now.getTime() / 1000),
    flds: fields.join(FIELD_SEPARATOR),
    sfld: text === sorted ? '' : text,
    csum: checksumOf(fields[0] ?? ''),
  };
}

export const sortFieldOf = (session: Session, { mid, flds, sfld }: Note): string =>
  sfld || (flds.split(FIELD_SEPARATOR)[typeOf(session, mid).sortField] ?? '');

export const newGuid = (): string => randomUUID().slice(-12);

/** The cards that its text asks for. */
export function ordinalsOf(session: Session, note: Note): number[] {
  const type = typeOf(session, note.mid);
  const ordinals = cardOrdinals(type, namedFields(type, note), tagsOf(note));
  return type.isCloze ? uniq(ordinals.map((ord) => Math.min(ord, MAX_CLOZE_ORD))) : ordinals;
}

export async function knownTags(session: Session): Promise<Map<string, string>> {
  const { catalogue } = session;
  if (catalogue.tags) return catalogue.tags;
  const names = await session.rows<{ name: string }>(sql`select name from ankimcp_tags`);
  return (catalogue.tags = new Map(names.map(({ name }) => [folded(name), name])));
}

/** The column `tags` for each list. A tag takes the spelling that it or its parent already has, as in Anki. */
export async function registerTags(session: Session, lists: string[][]): Promise<string[]> {
  if (lists.every(({ length }) => length === 0)) return lists.map(() => '');
  const known = await knownTags(session);
  const added: string[] = [];
  const spelt = memoize((given: string): string => {
    const levels = asStored(given)
      .replace(/\s/g, '')
      .split('::')
      .map((level) => level || 'blank');
    const key = folded(levels.join('::'));
    if (!known.has(key)) {
      const parents = levels.map((_, depth) => known.get(folded(levels.slice(0, depth).join('::'))));
      const depth = parents.findLastIndex(Boolean);
      const name = (depth < 0 ? levels : [parents[depth], ...levels.slice(depth)]).join('::');
      known.set(key, name);
      added.push(name);
    }
    return known.get(key) as string;
  });
  const columns = lists.map((tags) =>
    sortedNames(uniq(tagsOf({ tags: tags.join(' ') }).map(spelt))).join(' '),
  );
  await session.put(
    'ankimcp_tags',
    added.map((name) => ({ name })),
  );
  return columns;
}

export function sortedNames(names: string[]): string[] {
  return names.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
}

export async function editTags(
  session: Session,
  ids: number[],
  edit: (tags: string[]) => string[],
): Promise<void> {
  const notes = [...(await session.notes(ids)).values()];
  const tags = await registerTags(
    session,
    notes.map((note) => edit(tagsOf(note))),
  );
  const mod = Math.floor(session.now.getTime() / 1000);
  const edited = notes.flatMap((note, at) =>
    tags[at] === note.tags ? [] : { ...note, mod, tags: tags[at] ?? '' },
  );
  await session.put('ankimcp_notes', edited);
}
