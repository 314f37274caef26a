import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import type { WebSocket } from 'ws';
import { messageOf, UnavailableError } from '../errors';
import { CloseCode } from '../transports/tunnel/frames';
import type { Introduction } from '../transports/tunnel/introduction';
import { failure, OUTCOME_UNKNOWN } from '../transports/tunnel/messages';
import type { Unanswered } from './cluster/bus';
import type { RelayContext } from './context';
import { type Delivery, Link, type Request, type Whereabouts } from './link';

const CLAIMS_AT_ONCE = 200;
/** Open tunnels are written down as used this often, since a relay that is killed cannot do it at the end. */
const USE_MS = 5 * 60_000;

/** What one relay asks of a tunnel, whether it holds that tunnel or another relay does. */
type Order =
  | { type: 'call'; request: Request; timeoutMs: number; deadline: number }
  | { type: 'displace' }
  | { type: 'check' };

/** The connected computers, one for each account among all relays. */
export class Tunnels {
  private readonly links = new Map<string, Link>();
  private isClosing = false;
  private usedAt = Date.now();

  constructor(private readonly relay: RelayContext) {}

  async joinCluster(): Promise<void> {
    await this.relay.cluster?.join(
      (question) => this.carryOut(...(question as [Whereabouts, Order])),
      async () => {
        for (const links of chunk([...this.links.values()], CLAIMS_AT_ONCE)) {
          await Promise.all(links.map((link) => this.claim(link, 'renewed')));
        }
      },
    );
  }

  /** Where the account's tunnel is, or was until its relay stopped. Throws if Redis is needed and away. */
  async locate(accountId: string): Promise<Whereabouts | undefined> {
    const { cluster } = this.relay;
    const link = this.links.get(accountId);
    if (link?.isOpen) return link.whereabouts;
    if (cluster && !cluster.bus.isUp) throw redisAway();
    return cluster?.directory.find(accountId).catch((cause: unknown) => Promise.reject(redisAway(cause)));
  }

  call(tunnel: Whereabouts, request: Request, timeoutMs: number): Promise<Delivery> {
    return this.order(tunnel, { type: 'call', request, timeoutMs, deadline: Date.now() + timeoutMs });
  }

  /** Closes the account's tunnel if its login has ended. Returns the tunnel if it is open after that. */
  async check(accountId: string): Promise<Whereabouts | undefined> {
    const tunnel = await this.locate(accountId);
    return tunnel && (await this.order<boolean>(tunnel, { type: 'check' })) === true ? tunnel : undefined;
  }

  /** For when a login has just ended. If the tunnel cannot be reached now, `closeRevoked` finds it. */
  async enforce(accountId: string): Promise<void> {
    await this.check(accountId).catch((error: unknown) => this.complain('check', error));
  }

  /** Accounts are also managed by other processes, whose changes are found by looking. */
  async closeRevoked(links = [...this.links.values()]): Promise<void> {
    const ended = await this.relay.connections.ended(links.map((link) => link.whereabouts.grantId));
    for (const link of links.filter(({ whereabouts }) => ended.has(whereabouts.grantId))) {
      if (await this.relay.accounts.find(link.whereabouts.accountId))
        link.close(CloseCode.tokenRevoked, 'the login was revoked');
      else link.close(CloseCode.accountDeleted, 'the account was deleted');
    }
  }

  ping(): void {
    for (const link of this.links.values()) link.ping();
    if (Date.now() - this.usedAt >= USE_MS) void this.markAllUsed();
  }

  /** Tells each computer to come back, as soon as its calls have ended or after `waitMs`. */
  async closeAll(waitMs: number): Promise<void> {
    this.isClosing = true;
    const timeUp = sleep(waitMs, undefined, { ref: false });
    const closings = [...this.links.values()].map(async (link) => {
      await Promise.race([link.drain(), timeUp]);
      link.close(CloseCode.shutdown, 'the relay is shutting down');
    });
    await Promise.all([...closings, Promise.race([this.markAllUsed(), timeUp])]);
  }

  async open(
    socket: WebSocket,
    { accountId, grantId }: Pick<Whereabouts, 'accountId' | 'grantId'>,
    { name, ...abilities }: Introduction,
  ): Promise<void> {
    if (this.isClosing) return socket.close(CloseCode.shutdown, 'the relay is shutting down');
    const { id: relayId, limits, log, url, connections } = this.relay;
    const whereabouts = { id: randomUUID(), relayId, accountId, grantId, openedAt: Date.now(), ...abilities };
    const link = new Link(socket, whereabouts, limits);
    this.links.get(accountId)?.close(CloseCode.displaced, 'another computer connected');
    this.links.set(accountId, link);
    socket.on('close', (code) => this.closed(link, code));

    await this.claim(link, 'new').catch((error: unknown) => this.complain('list', error));
    if (this.isClosing) return;
    link.establish(url.endpointOf(accountId));
    log.info({ account: accountId }, 'Tunnel opened');
    await connections.markUsed([grantId], { name }).catch((error: unknown) => this.complain('record', error));
  }

  private async markAllUsed(): Promise<void> {
    this.usedAt = Date.now();
    const grantIds = [...this.links.values()].map((link) => link.whereabouts.grantId);
    await this.relay.connections.markUsed(grantIds).catch((error: unknown) => this.complain('record', error));
  }

  private closed(link: Link, code: number): void {
    const { accountId, grantId } = link.whereabouts;
    if (this.links.get(accountId) === link) this.links.delete(accountId);
    this.relay.log.info({ account: accountId, code }, 'Tunnel closed');
    // Its entry stays, so that other relays wait for the computer to come back.
    if (this.isClosing) return;
    Promise.all([
      this.relay.cluster?.directory.release(link.whereabouts),
      this.relay.connections.markUsed([grantId]),
    ]).catch((error: unknown) => this.complain('sign off', error));
  }

  private async claim(link: Link, age: 'new' | 'renewed'): Promise<void> {
    const loser = link.isOpen && (await this.relay.cluster?.directory.claim(link.whereabouts, age));
    if (loser) await this.order(loser, { type: 'displace' });
  }

  private order<Answer>(tunnel: Whereabouts, order: Order): Promise<Answer | Unanswered> {
    const { cluster, id } = this.relay;
    if (cluster && tunnel.relayId !== id) return cluster.bus.ask(tunnel.relayId, [tunnel, order]);
    return this.carryOut(tunnel, order) as Promise<Answer>;
  }

  private async carryOut(tunnel: Whereabouts, order: Order): Promise<Delivery | boolean> {
    const link = this.links.get(tunnel.accountId);
    // The sender judged by this very tunnel what it may be sent.
    if (link?.whereabouts.id !== tunnel.id) return 'absent';
    switch (order.type) {
      case 'call':
        // A message that Redis held up may be a repeat of a call that the computer has forgotten by now.
        if (Date.now() > order.deadline)
          return failure('timeout', `The call was held up. ${OUTCOME_UNKNOWN}`);
        return link.call(order.request, order.timeoutMs);
      case 'displace':
        link.close(CloseCode.displaced, 'another computer connected');
        return false;
      case 'check':
        await this.closeRevoked([link]);
        return link.isOpen;
    }
  }

  private complain(verb: string, error: unknown): void {
    this.relay.log.warn(`Cannot ${verb} a tunnel: ${messageOf(error)}`);
  }
}

function redisAway(cause?: unknown): UnavailableError {
  return new UnavailableError('The relay cannot reach Redis, through which it finds your computer', {
    cause,
  });
}
