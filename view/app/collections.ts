import { signal } from '@preact/signals';
import type { Replies, Source } from '../../src/features/views/protocol';
import { searchValues } from './address';
import { ask } from './client';

/** The collections that can be reached, with their decks and what may be done to each. */
export const overview = signal<Replies['decks']>();

/** Goes up with each change that the app makes, so that whatever it shows is loaded again. */
export const revision = signal(0);

export async function loadOverview(): Promise<void> {
  overview.value = await ask('decks', {});
}

export const sources = (): Source[] => overview.value?.collections.map(({ source }) => source) ?? [];

/** The one that the address names, or else the first. */
export function currentSource(): Source {
  return sources().find((source) => source === searchValues().source) ?? sources()[0] ?? 'anki';
}

/** Whether a tool is turned on for that collection, and allowed. What is not is not offered. */
export function may(source: Source, tool: string): boolean {
  return overview.value?.collections.find((each) => each.source === source)?.tools.includes(tool) ?? false;
}

export function deckNames(source: Source): string[] {
  return overview.value?.collections.find((each) => each.source === source)?.deckNames ?? [];
}
