/** Anki compares the names of decks, note types, fields and tags without case, in composed form. */
export function sameName(a: string, b: string): boolean {
  return folded(a) === folded(b);
}

/** The name as it is stored. An exact match beats one in another case. */
export function findName(wanted: string, names: readonly string[]): string | undefined {
  return names.includes(wanted) ? wanted : names.find((name) => sameName(name, wanted));
}

/** The trip through capitals joins ß with ss, as Anki does. It must not join the Turkish ı with i. */
export function folded(name: string): string {
  // A shared deck may bring a note type whose name ends in a space, which no argument keeps.
  const lower = name.trim().normalize().toLowerCase();
  return lower.replace(/[^ı]+/g, (part) => part.toUpperCase());
}

/** A deck or note type as it was once known: by its id, or by its name if nothing has that id any more. */
export function findAgain<T extends { id: number; name: string }>(
  known: Partial<T>,
  all: T[],
): T | undefined {
  return all.find(({ id }) => id === known.id) ?? all.find(({ name }) => sameName(name, known.name ?? ''));
}

/** Anki drops control characters from a field and composes its accents. */
export function asStored(text: string): string {
  // Most text is plain Latin, and bulk work asks this many times of each field.
  if (!/[^\n\t -~\xa0-\u02ff]/.test(text)) return text;
  return text
    .replace(/(?![\n\t\x80-\x9f])\p{Cc}/gu, '')
    .toWellFormed()
    .normalize();
}

export const sameStored = (a: string, b: string): boolean => asStored(a) === asStored(b);
