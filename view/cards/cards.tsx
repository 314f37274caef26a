import type { VNode } from 'preact';

export function Cards(): VNode {
  return <p />;
}
