import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

const MAX_MESSAGE_CHARACTERS = 64_000_000;

interface Message {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
}

/** The DevTools protocol over a browser's pipes, which no other program can reach as it could a port. */
export class DevTools {
  private readonly events = new EventEmitter();
  private readonly awaited = new Map<number, (message: Message) => void>();
  private lastId = 0;
  private ending?: string;

  constructor(
    private readonly input: Writable,
    output: Readable,
  ) {
    let unfinished = '';
    output.setEncoding('utf8').on('data', (chunk: string) => {
      const [first = '', ...rest] = chunk.split('\0');
      const texts = [unfinished + first, ...rest];
      unfinished = texts.pop() ?? '';
      for (const text of texts) this.receive(JSON.parse(text) as Message);
      if (unfinished.length > MAX_MESSAGE_CHARACTERS) output.destroy();
    });
    output.on('close', () => this.end('the browser stopped'));
    for (const pipe of [input, output]) pipe.on('error', () => this.end('the browser stopped'));
  }

  get isOpen(): boolean {
    return this.ending === undefined;
  }

  throwIfEnded(): void {
    if (this.ending) throw new Error(this.ending);
  }

  send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, reject) => {
      this.throwIfEnded();
      const id = ++this.lastId;
      this.awaited.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result as Commands[M]['returnType']),
      );
      this.input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  }

  on<E extends keyof Events>(event: E, listener: (params: Events[E][0]) => void): void {
    this.events.on(event, listener);
  }

  /** Fails every call, now and later, with `reason`. */
  end(reason: string): void {
    this.ending ??= reason;
    for (const settle of this.awaited.values()) settle({ error: { message: this.ending } });
    this.awaited.clear();
  }

  private receive(message: Message): void {
    if (message.id === undefined) return void this.events.emit(message.method ?? '', message.params);
    this.awaited.get(message.id)?.(message);
    this.awaited.delete(message.id);
  }
}
