/** Anki compares the names of decks, note types, fields and tags without case, in composed form. */
export function sameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

/** The name as it is stored. An exact match beats one in another case. */
export function findName(wanted: string, names: readonly string[]): string | undefined {
  return names.includes(wanted) ? wanted : names.find((name) => sameName(name, wanted));
}
