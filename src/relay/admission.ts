import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Provider } from 'oidc-provider';
import { WebSocketServer } from 'ws';
import { messageOf } from '../errors';
import { CloseCode, MAX_FRAME_BYTES } from '../transports/tunnel/frames';
import { readIntroduction } from '../transports/tunnel/introduction';
import type { RelayContext } from './context';
import { bearerToken } from './http';
import type { Tunnels } from './tunnels';

/** How long a computer has to acknowledge that its socket is closing. */
const CLOSE_TIMEOUT_MS = 2000;

type Verdict = { accountId: string; grantId: string } | { code: number; reason: string };

/** Lets in the sockets that carry a computer's token. */
export class Admission {
  private readonly admitted = socketServer(MAX_FRAME_BYTES);
  // A refusal is a close code, so it needs a socket too, but one that takes nothing in.
  private readonly refused = socketServer(1);

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
    private readonly tunnels: Tunnels,
  ) {}

  async upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    const verdict = await this.judge(request);
    const server = 'code' in verdict ? this.refused : this.admitted;
    server.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', (error) => this.relay.log.debug(`A tunnel broke: ${error.message}`));
      if ('code' in verdict) socket.close(verdict.code, verdict.reason);
      else void this.tunnels.open(socket, verdict, readIntroduction(request.headers));
    });
  }

  private async judge(request: IncomingMessage): Promise<Verdict> {
    try {
      const token = await this.provider.AccessToken.find(bearerToken(request) ?? '');
      const isComputer = token?.isValid && token.clientId === this.relay.computerClientId;
      if (isComputer && (await this.relay.connections.find(token.grantId))) return token;
      return { code: CloseCode.tokenRefused, reason: 'the token was not accepted' };
    } catch (error) {
      this.relay.log.error(`Cannot check a tunnel's token: ${messageOf(error)}`);
      return { code: CloseCode.serviceUnavailable, reason: "the relay's database is unavailable" };
    }
  }
}

function socketServer(maxPayload: number): WebSocketServer {
  const options = { noServer: true, clientTracking: false, maxPayload, closeTimeout: CLOSE_TIMEOUT_MS };
  return new WebSocketServer(options);
}
