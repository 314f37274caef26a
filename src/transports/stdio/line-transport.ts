import type { Readable, Writable } from 'node:stream';
import {
  deserializeMessage,
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { MAX_MESSAGE_BYTES, MIB } from '../../config/limits';

const NEWLINE = 0x0a;

/**
 * JSON-RPC, one message a line. Unlike the SDK's own, it answers a line that it cannot use and carries on,
 * and it sends the replies that are still owed when the input ends.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private chunks: Buffer[] = [];
  private bytes = 0;
  private ended = false;
  private readonly owed = new Set<unknown>();

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly onFinished: () => void,
  ) {}

  start(): Promise<void> {
    this.input.on('data', (chunk: Buffer) => this.read(chunk));
    this.input.on('end', () => {
      this.endLine();
      this.ended = true;
      this.settle(undefined);
    });
    this.input.on('error', this.onFinished);
    this.output.on('error', this.onFinished);
    return Promise.resolve();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await new Promise((resolve) => this.output.write(serializeMessage(message), resolve));
    if (!('method' in message)) this.settle(message.id);
  }

  close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
    return Promise.resolve();
  }

  private read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.collect(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    this.collect(chunk.subarray(start));
  }

  private collect(part: Buffer): void {
    this.bytes += part.length;
    if (this.bytes <= MAX_MESSAGE_BYTES) this.chunks.push(part);
  }

  private endLine(): void {
    const line = Buffer.concat(this.chunks).toString();
    const tooLong = this.bytes > MAX_MESSAGE_BYTES;
    this.chunks = [];
    this.bytes = 0;
    if (tooLong)
      this.refuse(
        INVALID_REQUEST,
        `The message is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB. Send less at once.`,
      );
    else if (line.trim()) this.deliver(line);
  }

  private deliver(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch (error) {
      if (error instanceof SyntaxError) return this.refuse(PARSE_ERROR, 'The line is not valid JSON.');
      return this.refuse(INVALID_REQUEST, 'The line is not one JSON-RPC message.');
    }
    if ('method' in message) {
      // A subscription stays open, and a cancelled request gets no reply.
      if ('id' in message && message.method !== 'subscriptions/listen') this.owed.add(message.id);
      if (message.method === 'notifications/cancelled') this.owed.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  private refuse(code: number, message: string): void {
    void this.send({ jsonrpc: '2.0', error: { code, message } });
  }

  private settle(id: unknown): void {
    this.owed.delete(id);
    if (this.ended && this.owed.size === 0) this.onFinished();
  }
}
