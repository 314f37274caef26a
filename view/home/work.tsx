import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/errors';
import { type Host, textOf } from '../hosts/host';
import { dataOf } from '../hosts/opening';

export interface Work {
  busy: boolean;
  failure?: string;
  /** One thing at a time: whatever is pressed meanwhile is dropped. */
  run: (work: () => Promise<unknown>) => void;
}

export function useWork(): Work {
  const [state, setState] = useState<Omit<Work, 'run'>>({ busy: false });
  const isRunning = useRef(false);
  const run: Work['run'] = (work) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    void work()
      .then(() => undefined, messageOf)
      .then((failure) => {
        isRunning.current = false;
        setState({ busy: false, failure });
      });
  };
  return { ...state, run };
}

export function Failure({ of }: { of: Pick<Work, 'failure'> }): VNode | null {
  if (!of.failure) return null;
  return (
    <p class="problem" role="alert">
      {of.failure}
    </p>
  );
}

export interface Written {
  changeId?: string;
  warning?: string;
}

/** Calls one of the tools that the assistant has too. */
export async function callTool<R = Written>(
  host: Host,
  name: string,
  args: Record<string, unknown>,
): Promise<R> {
  const result = await host.callTool(name, args);
  if (result.isError) throw new Error(textOf(result));
  return dataOf<R>(result) as R;
}

export const counted = (n: number, noun: string): string =>
  `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
