import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback, type Settings } from '../../config/settings';
import { quote } from '../../wording';
import { originMatcher } from './origins';

const LOCAL_HOSTS = ['localhost', '127.0.0.1', '::1'];

export interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

/** Keeps web pages and strangers out: a page in the user's own browser can reach a loopback port. */
export class Guards {
  private readonly hosts: (string | undefined)[];
  private readonly allowsOrigin: (origin: string) => boolean;

  constructor(private readonly settings: Settings) {
    this.hosts = [...LOCAL_HOSTS, ...settings.allowedHosts].map(hostnameOf);
    this.allowsOrigin = originMatcher(settings.allowedOrigins);
  }

  /** Any program can send a local Host, and HOST may have been set for another, so it alone opens nothing. */
  checkPeer(address = ''): Refusal | undefined {
    const { authToken, allowedHosts } = this.settings;
    if (authToken !== undefined || allowedHosts.length > 0 || isLoopback(address)) return;
    return { status: 403, message: 'Other computers are not allowed. Set MCP_AUTH_TOKEN and ALLOWED_HOSTS.' };
  }

  checkSource({ host = '', origin, referer }: IncomingHttpHeaders): Refusal | undefined {
    const hostname = hostnameOf(host);
    if (!hostname || !this.hosts.includes(hostname)) {
      return { status: 403, message: `The Host ${quote(host)} is not allowed. Add it to ALLOWED_HOSTS.` };
    }
    const source = origin ?? (referer && (URL.parse(referer)?.origin ?? referer));
    if (source !== undefined && !this.isOwn(source, host) && !this.allowsOrigin(source)) {
      return {
        status: 403,
        message: `The Origin ${quote(source)} is not allowed. Add it to ALLOWED_ORIGINS.`,
      };
    }
  }

  /** The server's own page. A proxy may have rewritten `Host`, so a name in ALLOWED_HOSTS counts too. */
  private isOwn(origin: string, host: string): boolean {
    const site = URL.parse(origin)?.host;
    return [host, ...this.settings.allowedHosts].some((name) => name.toLowerCase() === site);
  }

  checkToken({ authorization = '' }: IncomingHttpHeaders): Refusal | undefined {
    const expected = this.settings.authToken?.trim();
    const given = /^Bearer +(.+)$/i.exec(authorization)?.[1] ?? '';
    if (expected === undefined || isSameSecret(given, expected)) return;
    return {
      status: 401,
      message: 'Send the value of MCP_AUTH_TOKEN in the header "Authorization: Bearer <token>".',
      headers: { 'www-authenticate': 'Bearer' },
    };
  }
}

function hostnameOf(host: string): string | undefined {
  if (/[@/\\?#]/.test(host)) return undefined;
  return (URL.parse(`http://${host}`) ?? URL.parse(`http://[${host}]`))?.hostname;
}

/** Takes the same time wherever they differ. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
