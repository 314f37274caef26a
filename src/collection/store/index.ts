export { DEFAULT_DECK, plainDeckName } from './decks';
export { logOfOld, type OldReview } from './old-reviews';
export type { LoggedCard, Range } from './plain/plain-cards';
export { checkedText, clozeSides, fieldsBehind, htmlOf, type Sides, textOf } from './plain/text';
export { fsrsColumn, type Grade, type Schedule, scheduleIn, timestamp } from './schedule';
export type { StoreStatus } from './status';
export { Store } from './store';
export type { PlainCard } from './tables';

export const loadScheduler = (): Promise<typeof import('./scheduler')> => import('./scheduler');
