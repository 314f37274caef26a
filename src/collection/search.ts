// Anki's search syntax. Names go in only through these, so that they stay literal.

const LONG_LIST = 2000;

/** A term such as `note:` or `tag:` that matches the value exactly as written. */
export function literal(key: string, value: string): string {
  return `"${escape(key)}:${escape(value)}"`;
}

/** Text to be matched as written, for use inside a double-quoted term. */
export function escape(text: string): string {
  return text.replace(/[\\"*_:]/g, '\\$&');
}

export const inDecks = (decks: readonly { id: number }[]): string =>
  idTerm(
    'did',
    decks.map(({ id }) => id),
  );
export const noteIds = (ids: readonly number[]): string => idTerm('nid', ids);
export const ofNoteType = (id: number): string => `mid:${id}`;
export const ofNoteTypes = (ids: number[]): string => ids.map(ofNoteType).join(' or ') || noteIds([]);

/** Given a long list, SQLite may try each id with each note, for hours. Negating twice makes it read the cards once. */
export const cardIds = (ids: readonly number[]): string =>
  ids.length > LONG_LIST ? `-(-${idTerm('cid', ids)})` : idTerm('cid', ids);

/** All of the terms. Each is bracketed, so that an `or` in one cannot escape the others. */
export function allOf(...terms: (string | undefined)[]): string {
  const given = terms.filter((term) => term?.trim());
  return given.length > 0 ? given.map((term) => `(${term})`).join(' ') : 'deck:*';
}

/** An empty list is a syntax error, and nothing has the id 0. */
function idTerm(key: string, ids: readonly number[]): string {
  return `${key}:${ids.join(',') || 0}`;
}
