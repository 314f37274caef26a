import { CARD_TYPE, QUEUE } from '../../../collection';
import type { CardStateName } from './protocol';

export function stateOf({ queue, type }: { queue: number; type: number }): CardStateName {
  if (queue === QUEUE.suspended) return 'suspended';
  if (queue < 0) return 'buried';
  if (type === CARD_TYPE.new) return 'new';
  return type === CARD_TYPE.review ? 'review' : 'learning';
}
