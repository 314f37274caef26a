import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import type { Envelope, Params } from './types';

export function unwrap({ result, error }: Envelope) {
  if (error !== null) throw new Error(error);
  return result;
}

/** Sends actions as JSON lines to something that answers them in order. */
export function lineClient(requests: Writable, replies: Readable, lastWords = () => '') {
  const waiting: ((reply: Envelope) => void)[] = [];
  const gone = () => ({ result: null, error: `The test Anki has stopped. ${lastWords()}` });
  let open = true;

  requests.on('error', () => replies.destroy());
  createInterface({ input: replies }).on('line', (line) => waiting.shift()?.(JSON.parse(line)));
  replies.on('close', () => {
    open = false;
    waiting.splice(0).forEach((settle) => settle(gone()));
  });

  return async (action: string, params: Params = {}) => {
    if (!open) return unwrap(gone());
    requests.write(JSON.stringify({ action, params }) + '\n');
    return unwrap(await new Promise<Envelope>((settle) => waiting.push(settle)));
  };
}
