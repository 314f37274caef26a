import type { VNode } from 'preact';
import type { Remaining } from '../../src/features/views/protocol';

export function Counts({ remaining }: { remaining: Remaining }): VNode {
  return (
    <span class="counts">
      {Object.entries(remaining).map(([kind, count]) => (
        <span key={kind} class={count > 0 ? kind : 'none'} title={kind}>
          <b>{count}</b> <span class="label">{kind}</span>{' '}
        </span>
      ))}
    </span>
  );
}
