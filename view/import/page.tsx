import type { VNode } from 'preact';

export function Import(): VNode {
  return <p />;
}
