import type { VNode } from 'preact';

export function Progress(): VNode {
  return <p />;
}
