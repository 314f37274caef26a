import { HEARTBEAT_MS } from '../transports/tunnel/frames';

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** At most `points` in `duration` seconds. */
export interface Rate {
  points: number;
  duration: number;
}

export const LIMITS = {
  callsInFlight: 100,
  callTimeoutMs: 120_000,
  probeMs: 10_000,
  /** How long a call waits for a tunnel that is on its way back. */
  moveMs: 10_000,
  /** How long another relay may say nothing of a call that it was given. */
  silenceMs: 5000,
  /** How long a relay that is stopping waits for the calls in its tunnels, and then for its own callers. */
  drainMs: 5000,
  handOverMs: 20_000,
  heartbeatMs: HEARTBEAT_MS,
  wrongPasswordsPerAccount: { points: 10, duration: 15 * MINUTE },
  wrongPasswordsPerAddress: { points: 30, duration: 15 * MINUTE },
  // An assistant's cloud makes these for all of its users from a few addresses.
  registrationsPerAddress: { points: 60, duration: HOUR },
  tokenRequestsPerAddress: { points: 600, duration: MINUTE },
  signInStepsPerAddress: { points: 200, duration: 10 * MINUTE },
};
export type Limits = typeof LIMITS;

export const MAX_FORM_BYTES = 16 * 1024;
export const MAX_DOCUMENT_BYTES = 64 * 1024;

/** In seconds. A refresh token's time starts again each time it is replaced. */
export const LIFETIMES = {
  accessToken: HOUR,
  assistantRefreshToken: 90 * DAY,
  computerRefreshToken: 365 * DAY,
  grant: 3650 * DAY,
  /** For this long a used refresh token still works, and a used code is only refused. Hosts send both twice. */
  reuseGrace: MINUTE,
  authorizationCode: MINUTE,
  deviceCode: 10 * MINUTE,
  browserLogin: HOUR,
  unusedRegistration: 30 * DAY,
};
