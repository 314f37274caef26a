import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Host } from '../hosts/host';
import { Button } from '../screens/parts';
import { callTool, Failure, useWork } from './work';

const MAX_MENTIONED = 30;

export interface Done {
  /** Such as "Deleted “uno”." */
  text: string;
  undo?: () => Promise<unknown>;
}

/** What the user has changed on these pages, the latest last. */
export interface Changes {
  done: Done[];
  /** Goes up with each change and each undo, so that a list knows to load again. */
  revision: number;
  /** Whether the last step was an undo. */
  hasUndone: boolean;
  isShown: boolean;
  add: (done: Done) => void;
  dropLast: () => void;
  hide: () => void;
}

export function useChanges(): Changes {
  const [state, setState] = useState({ done: [] as Done[], revision: 0, hasUndone: false, isShown: false });
  const step = (hasUndone: boolean, change: (done: Done[]) => Done[]): void =>
    setState(({ done, revision }) => ({
      done: change(done),
      revision: revision + 1,
      hasUndone,
      isShown: true,
    }));
  return {
    ...state,
    add: (last) => step(false, (done) => [...done, last]),
    dropLast: () => step(true, (done) => done.slice(0, -1)),
    hide: () => setState((now) => ({ ...now, isShown: false })),
  };
}

/** Reverses the changes that are on record, the latest first. Undefined when none is. */
export function undoing(host: Host, ...changeIds: (string | undefined)[]): Done['undo'] {
  const left = changeIds.filter((id) => id !== undefined);
  if (left.length === 0) return undefined;
  return async () => {
    while (left.length > 0) {
      const request = { change_id: left.at(-1) };
      const { remaining } = await callTool<{ remaining?: number }>(host, 'undo_change', request).catch(
        inPlainWords,
      );
      if (!remaining) left.pop();
    }
  };
}

/** The tool's advice is for an assistant. */
function inPlainWords(error: Error): never {
  if (!error.message.includes('skip_changed')) throw error;
  throw new Error('That cannot be undone: a card has been studied or changed since.');
}

export function mention(front: string): string {
  const characters = [...front.replace(/\s+/g, ' ')];
  const start = characters.slice(0, MAX_MENTIONED).join('');
  // Isolated, so that right-to-left text leaves the sentence around it in order.
  return `“\u2068${start}${characters.length > MAX_MENTIONED ? '…' : ''}\u2069”`;
}

/** The last change, with its Undo. It stays until it is closed, so nobody has to hurry. */
export function LastChange({ changes, onUndone }: { changes: Changes; onUndone: () => void }): VNode {
  const work = useWork();
  const last = changes.done.at(-1);
  const undo = (): void =>
    work.run(async () => {
      await last?.undo?.();
      changes.dropLast();
      onUndone();
    });
  const text = changes.hasUndone ? `Undone.${last ? ` Before that: ${last.text}` : ''}` : last?.text;
  return (
    <div class="last-change" hidden={!changes.isShown}>
      <div>{work.failure ? <Failure of={work} /> : <p>{text}</p>}</div>
      {last?.undo && (
        <Button class="link" disabled={work.busy} onPress={undo}>
          Undo
        </Button>
      )}
      <Button class="close" aria-label="Dismiss" onPress={changes.hide}>
        ×
      </Button>
    </div>
  );
}
