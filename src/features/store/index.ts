export { type Added, planAdding, planEntries, storedIn } from './adding';
export { buildCard, type Card, type CardDraft, type Review, type WholeCard } from './card';
export { CardStore, loadScheduler } from './card-store';
export { cardsOf, type Entry } from './entries';
export { planOptimizing } from './fitting/optimizing';
export {
  type Grade,
  newSchedule,
  type Phase,
  phaseOf,
  RATINGS,
  type Schedule,
  scheduleOf,
  STATE,
  timestamp,
} from './schedule';
export type { StoreStatus } from './status';
export { stateOf, storeCards } from './store-cards.kind';
export { StoreQueue } from './store-queue';
export { StoreModule } from './store.module';
export { planGrade, planStoreSuspension } from './studying';
