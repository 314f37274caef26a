import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Provider } from 'oidc-provider';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../errors';
import { CloseCode, MAX_FRAME_BYTES } from '../transports/tunnel/frames';
import type { RelayContext } from './context';
import { bearerToken } from './http';
import { Link } from './link';
import { Records } from './state/records';

/** How long a computer has to acknowledge that its socket is closing. */
const CLOSE_TIMEOUT_MS = 2000;

type Admission = { accountId: string; grantId: string } | { code: number; reason: string };

/** The connected computers, one for each account. */
export class Tunnels {
  private readonly links = new Map<string, Link>();
  private readonly admitted = socketServer(MAX_FRAME_BYTES);
  // A refusal is a close code, so it needs a socket too, but one that takes nothing in.
  private readonly refused = socketServer(1);

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
  ) {
    provider.on('grant.revoked', (_ctx, grantId) => {
      const link = [...this.links.values()].find((candidate) => candidate.grantId === grantId);
      link?.close(CloseCode.tokenRevoked, 'the login was revoked');
    });
  }

  linkOf(accountId: string): Link | undefined {
    const link = this.links.get(accountId);
    return link?.isOpen ? link : undefined;
  }

  async upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    const admission = await this.admit(request);
    const server = 'code' in admission ? this.refused : this.admitted;
    server.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', (error) => this.relay.log.debug(`A tunnel broke: ${error.message}`));
      if ('code' in admission) socket.close(admission.code, admission.reason);
      else this.open(socket, admission.accountId, admission.grantId);
    });
  }

  ping(): void {
    for (const link of this.links.values()) link.ping();
  }

  /** Accounts are managed by another process, so its changes are found by looking. */
  async closeRevoked(): Promise<void> {
    const links = [...this.links];
    const grants = new Records(this.relay.database, 'Grant');
    const revoked = await grants.missing(links.map(([, link]) => link.grantId));
    for (const [accountId, link] of links.filter(([, { grantId }]) => revoked.has(grantId))) {
      if (await this.relay.accounts.find(accountId))
        link.close(CloseCode.tokenRevoked, 'the login was revoked');
      else link.close(CloseCode.accountDeleted, 'the account was deleted');
    }
  }

  closeAll(): void {
    this.admitted.close();
    for (const link of this.links.values()) link.close(CloseCode.shutdown, 'the relay is shutting down');
  }

  private async admit(request: IncomingMessage): Promise<Admission> {
    try {
      const token = await this.provider.AccessToken.find(bearerToken(request) ?? '');
      if (token?.isValid && token.clientId === this.relay.computerClientId) return token;
      return { code: CloseCode.tokenRefused, reason: 'the token was not accepted' };
    } catch (error) {
      this.relay.log.error(`Cannot check a tunnel's token: ${messageOf(error)}`);
      return { code: CloseCode.serviceUnavailable, reason: "the relay's database is unavailable" };
    }
  }

  private open(socket: WebSocket, accountId: string, grantId: string): void {
    this.links.get(accountId)?.close(CloseCode.displaced, 'another computer connected');
    const link = new Link(socket, grantId, this.relay.url.endpointOf(accountId), this.relay.limits);
    this.links.set(accountId, link);
    this.relay.log.info({ account: accountId }, 'Tunnel opened');
    socket.on('close', (code) => {
      if (this.links.get(accountId) === link) this.links.delete(accountId);
      this.relay.log.info({ account: accountId, code }, 'Tunnel closed');
    });
  }
}

function socketServer(maxPayload: number): WebSocketServer {
  const options = { noServer: true, clientTracking: false, maxPayload, closeTimeout: CLOSE_TIMEOUT_MS };
  return new WebSocketServer(options);
}
