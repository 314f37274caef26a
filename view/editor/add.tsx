import type { VNode } from 'preact';

export function Add(): VNode {
  return <p />;
}
