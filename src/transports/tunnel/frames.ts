import { z } from 'zod';
import { MIB } from '../../config/limits';

// What the two ends of a tunnel say to each other: one JSON object per WebSocket text frame.

export const MAX_FRAME_BYTES = 100 * MIB;
export const HEARTBEAT_MS = 30_000;

export const CloseCode = {
  normal: 1000,
  tokenRefused: 4001,
  tokenRevoked: 4002,
  setupFailed: 4003,
  accountDeleted: 4004,
  displaced: 4005,
  serviceUnavailable: 4008,
  shutdown: 4009,
} as const;

// Headers are advisory, so odd ones must not cost the caller its reply.
const headers = z.record(z.string(), z.string()).catch({});

const request = z.object({
  type: z.literal('request'),
  requestId: z.string(),
  method: z.string().catch('POST'),
  path: z.string().catch('/'),
  headers,
  body: z.string().optional().catch(undefined),
  /** Our addition: a relay that waits longer than the usual 30 s says how long a call may take. */
  timeoutMs: z.int().min(1).max(3_600_000).optional().catch(undefined),
  /** Our addition: the caller may only study. A value that we do not know counts as a yes. */
  studyingOnly: z.boolean().optional().catch(true),
  /** Our addition: the id is never used for another call, and the frame may come again on a new connection. */
  repeatable: z.boolean().optional().catch(undefined),
});

const response = z.object({
  type: z.literal('response'),
  requestId: z.string(),
  statusCode: z.int().min(200).max(599).catch(500),
  headers,
  body: z.string().catch(''),
});

const relayFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tunnel_established'), url: z.string() }),
  request,
  z.object({ type: z.literal('ping'), timestamp: z.number() }),
  z.object({ type: z.literal('error'), code: z.string(), message: z.string() }),
]);

const clientFrame = z.discriminatedUnion('type', [
  response,
  z.object({ type: z.literal('pong'), timestamp: z.number() }),
]);

export type RelayFrame = z.infer<typeof relayFrame>;
export type ClientFrame = z.infer<typeof clientFrame>;
export type RequestFrame = z.infer<typeof request>;

/** Undefined for anything unreadable or unknown, which both ends skip. */
export function parseRelayFrame(text: string): RelayFrame | undefined {
  return relayFrame.safeParse(parseJson(text)).data;
}

export function parseClientFrame(text: string): ClientFrame | undefined {
  return clientFrame.safeParse(parseJson(text)).data;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
