import { difference, uniq } from 'es-toolkit';
import { z } from 'zod';
import { type Collection, noteIds, whyNoMatch } from '../../collection';
import { InputError } from '../../errors';
import { count, mapPlan, type Plan, prose, type LazyPlan, sentences, unchanged } from '../../toolkit';

// A write takes its cards or notes either by id or by an Anki search.

/** Of each list in the result of a write by search. */
export const LISTED_BY_SEARCH = 5;

export const searchQuery = z.string().optional();
export const matchedOutput = { matched: z.number().optional(), message: prose };

type Choice = { cards?: number[]; notes?: number[]; query?: string };
type Planner<R> = (ids: number[], isBySearch: boolean) => Promise<Plan<R>>;
type Reported = { matched?: number; message?: string; warning?: string };

export async function planOnCards<R extends object>(
  collection: Collection,
  choice: Choice,
  makePlan: Planner<R>,
): Promise<Plan<R & Reported>> {
  const chosen = idsOrQuery(choice, 'cards');
  const planFor: Planner<R> = async (ids, isBySearch) => ({
    ...(await makePlan(ids, isBySearch)),
    beyondStudy: ids.some((id) => id !== ids[0]) ? 'Changing more than one card in a call' : undefined,
  });
  if (typeof chosen === 'string') return bySearch(collection, chosen, 'findCards', planFor);
  const [plan, warning] = await Promise.all([planFor(chosen, false), noteIdsWarning(collection, chosen)]);
  if (!warning) return plan;
  return withResult(plan, (result) => ({ ...result, warning: sentences(warning, result.warning) }));
}

export async function planOnNotes<R extends object>(
  collection: Collection,
  choice: Choice,
  makePlan: Planner<R>,
): Promise<Plan<R & Reported>> {
  const chosen = idsOrQuery(choice, 'notes');
  if (typeof chosen === 'string') return bySearch(collection, chosen, 'findNotes', makePlan);
  return makePlan(chosen, false);
}

export function idsOrQuery(choice: Choice, name: 'cards' | 'notes'): number[] | string {
  const { [name]: given, query } = choice;
  if (given && query !== undefined) throw new InputError(`Give ${name} or query, not both. Nothing changed.`);
  if (query !== undefined) return requireQuery(query);
  if (!given) throw new InputError(`${name} is required, or query with an Anki search such as "tag:verbs".`);
  return given;
}

/** To Anki, a blank search means everything. */
export function requireQuery(query: string): string {
  if (/[^\s"()]/.test(query)) return query.trim();
  throw new InputError('query is blank, so nothing changed. For the whole collection, use "deck:*".');
}

async function bySearch<R extends object>(
  collection: Collection,
  query: string,
  find: 'findCards' | 'findNotes',
  makePlan: Planner<R>,
): Promise<Plan<R & Reported>> {
  const found = (await collection.call(find, { query })).sort((a, b) => a - b);
  const plan = withResult(await makePlan(found, true), (result) => brief(result, found.length));
  if (found.length > 0) return plan;
  const result = typeof plan.preview === 'function' ? await plan.preview() : plan.preview;
  return unchanged({ ...result, message: await whyNoMatch(collection, query) });
}

function brief<R extends Reported>(result: R, matched: number): R {
  const long = Object.entries(result as Record<string, unknown>).filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[1].length > LISTED_BY_SEARCH,
  );
  const isCut = long.length > 0 || (matched > LISTED_BY_SEARCH && Object.values(result).some(isFullList));
  return {
    ...result,
    ...Object.fromEntries(long.map(([key, list]) => [key, list.slice(0, LISTED_BY_SEARCH)])),
    matched,
    message: sentences(result.message, isCut && `Lists show the first ${LISTED_BY_SEARCH}.`),
  };
}

const isFullList = (value: unknown): boolean => Array.isArray(value) && value.length === LISTED_BY_SEARCH;

function withResult<R extends object>(
  plan: Plan<R>,
  finish: (result: R & Reported) => R & Reported,
): Plan<R & Reported> {
  const { summary, touches, optional, undoLacks, beyondStudy, preview } = plan;
  if (typeof preview === 'function') return mapPlan(plan as LazyPlan<R>, finish);
  return {
    ...{ summary, touches, optional, undoLacks, beyondStudy, preview: finish(preview) },
    apply: async (change) => finish({ ...preview, ...(await plan.apply(change)) }),
  };
}

/** Both kinds of id are times of creation, so a note's id is often that of a card too, and not always of its own. */
async function noteIdsWarning(collection: Collection, given: number[]): Promise<string | undefined> {
  const [notes, theirCards] = await Promise.all([
    collection.call('findNotes', { query: noteIds(given) }),
    collection.call('findCards', { query: noteIds(given) }),
  ]);
  const missed = difference(theirCards, given).length;
  if (notes.length < uniq(given).length || missed === 0) return undefined;
  return `These were taken as card ids, but are note ids too, and those notes have ${count(missed, 'other card')}. If they came from findNotes, undo this and pass the search as query.`;
}
