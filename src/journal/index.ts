export type { Change, Entry, Site, Touch } from './change';
export { isSameState, judge, reached, type Verdict } from './compare';
export { Journal, JournalModule, type Recorded } from './journal';
export { Kinds } from './kinds';
export { Pruning } from './pruning';
export { type ChangeRecord, JOURNAL_VERSION, Records, timeOf } from './records';
export {
  type Backup,
  type DefinedKind,
  defineKind,
  type Edit,
  edits,
  identity,
  keysOf,
  type Kind,
  membersNamed,
  type Named,
  type Parts,
  partsNamed,
  placedIn,
  sourceOf,
  type Places,
  type Restoring,
  type Reversal,
  type Thing,
  valuesNamed,
  withStates,
} from './things';
