import { allOf, literal } from '../../src/collection/search';

/** What the address of the Cards page says. `q` is Anki's own search. */
export type Filters = Partial<Record<'q' | 'deck' | 'tag' | 'state', string>>;

export const STATES: Record<string, { name: string; search: string }> = {
  due: { name: 'Due', search: 'is:due' },
  new: { name: 'New', search: 'is:new -is:suspended' },
  learning: { name: 'Learning', search: 'is:learn -is:suspended' },
  learnt: { name: 'Learnt', search: 'is:review -is:learn -is:suspended' },
  suspended: { name: 'Suspended', search: 'is:suspended' },
  flagged: { name: 'Flagged', search: '-flag:0' },
  hard: { name: 'Often forgotten', search: 'prop:lapses>=3' },
  missed: { name: 'Missed today', search: 'rated:1:1' },
  added: { name: 'Added this week', search: 'added:7' },
  edited: { name: 'Edited this week', search: 'edited:7' },
};

export function queryOf({ q, deck, tag, state = '' }: Filters): string {
  return allOf(deck && literal('deck', deck), tag && literal('tag', tag), STATES[state]?.search, q);
}
