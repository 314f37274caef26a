import { pick, zipObject } from 'es-toolkit';
import { DEFAULT_PRESET_ID, type Review } from '../../collection';
import {
  fsrsColumn,
  type LoggedCard,
  logOfOld,
  type OldReview,
  type PlainCard,
  type Schedule,
  scheduleIn,
  type Store,
} from '../../collection/store';
import { defineKind, keysOf, type Thing, withStates } from '../../journal';

// Journal formats 1 and 2 knew a card of the store as a row of srs-mcp's table, with its reviews.

type State = Pick<PlainCard, 'front' | 'back' | 'deck' | 'created' | 'suspended'> & {
  /** The reviews are one part with the schedule, since neither is right alone. */
  schedule: { fsrs: Schedule; reps: number; log: number[][] };
};

type OldSchedule = Pick<PlainCard, 'fsrs' | 'due' | 'reps'> & { reviews: OldReview[] };

const LOGGED = ['id', 'ease', 'ivl', 'lastIvl', 'factor', 'time', 'type'] as const;

export const storeCards = defineKind<number, State>({
  ...{ name: 'storeCards', noun: 'store card', stage: 'leftovers' },

  async read(store, ids) {
    const found = await (await (store as Store).plain()).logged(ids);
    const states = new Map(
      found.map((card) => [
        card.card_id,
        { ...pick(card, ['front', 'back', 'deck', 'created', 'suspended']), schedule: partOf(card) },
      ]),
    );
    return ids.map((id) => states.get(id) ?? null);
  },

  async restore(store, steps) {
    const cards = steps.flatMap(({ key: card_id, target }): LoggedCard[] => {
      if (!target) return [];
      const {
        schedule: { fsrs, reps, log },
        ...rest
      } = target;
      const rows = log.map((values) => ({ ...(zipObject(LOGGED, values) as Review), cid: card_id }));
      return [{ ...rest, card_id, reps, fsrs: fsrsColumn(card_id, fsrs), due: fsrs.due, log: rows }];
    });
    await (await (store as Store).plain()).replace(keysOf(steps.filter(({ target }) => !target)), cards);
  },
});

function partOf(card: Pick<LoggedCard, 'fsrs' | 'due' | 'reps' | 'log'>): State['schedule'] {
  return {
    fsrs: scheduleIn(card),
    reps: card.reps,
    log: card.log.map((row) => LOGGED.map((column) => row[column])),
  };
}

/** A thing of such a record in today's format. */
export function fromFormat2(thing: Thing): Thing {
  if (thing.kind === 'storeWeights') {
    const upgraded = withStates(thing, ({ parameters }) => ({ parameters: parameters ?? [] }));
    return { ...upgraded, kind: 'presets', key: DEFAULT_PRESET_ID, place: 'store' };
  }
  if (thing.kind !== storeCards.name) return thing;
  const upgraded = withStates(thing, (state) => {
    const old = state.schedule as OldSchedule | undefined;
    return old
      ? { ...state, schedule: partOf({ ...old, log: logOfOld(thing.key as number, old.reviews) }) }
      : state;
  });
  return { ...upgraded, place: 'store' };
}
