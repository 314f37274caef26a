export interface FittedFields {
  /** One for each of today's fields. */
  values: string[];
  /** The old fields that hold text and are gone. */
  lost: string[];
}

/** Fits a deleted note's text to today's fields: by name, or by place where a field seems to have been renamed. */
export function fitFields(oldNames: string[], oldValues: string[], names: string[]): FittedFields {
  const sources = names.map((name, i) => {
    if (oldNames.includes(name)) return oldNames.indexOf(name);
    return names.includes(oldNames[i] ?? name) ? -1 : i;
  });
  return {
    values: sources.map((source) => oldValues[source] ?? ''),
    lost: oldNames.filter((_, i) => !sources.includes(i) && oldValues[i]),
  };
}
