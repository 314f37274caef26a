export interface FittedFields {
  /** One for each of today's fields. */
  values: string[];
  /** The old fields that hold text and are gone. */
  lost: string[];
}

/** Where each of today's fields stood among the old: found by name, or by place if it seems to have been renamed. */
export function sourcesOfFields(oldNames: string[], names: string[]): number[] {
  return names.map((name, i) => {
    if (oldNames.includes(name)) return oldNames.indexOf(name);
    return names.includes(oldNames[i] ?? name) ? -1 : i;
  });
}

/** Fits a deleted note's text to today's fields. */
export function fitFields(oldNames: string[], oldValues: string[], names: string[]): FittedFields {
  const sources = sourcesOfFields(oldNames, names);
  return {
    values: sources.map((source) => oldValues[source] ?? ''),
    lost: oldNames.filter((_, i) => !sources.includes(i) && oldValues[i]),
  };
}
