// The thread's entry point. scripts/build.mjs makes dist/parser.js of it.
import { parentPort } from 'node:worker_threads';
import { InputError, messageOf } from '../../errors';
import { isOverflow, leaveUnwatched } from '../../watchdog';
import { type ParserName, PARSERS } from './parsers';

/** A `refusal` is a whole message, and a `cause` a clause for `Limits.refusal`. */
export type Reply = { value: unknown } | { refusal: string } | { cause: string };

async function replyTo({ name, input }: { name: ParserName; input: never }): Promise<Reply> {
  try {
    return { value: await (await PARSERS[name]())(input) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    return {
      cause: isOverflow(error)
        ? 'is nested too deeply, or grows too large, to read'
        : `cannot be read (${messageOf(error)})`,
    };
  }
}

leaveUnwatched();
parentPort?.on('message', (message: Parameters<typeof replyTo>[0]) => {
  void replyTo(message).then((reply) => parentPort?.postMessage(reply));
});
