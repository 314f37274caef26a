import type { VNode } from 'preact';

export function Changes(): VNode {
  return <p />;
}
