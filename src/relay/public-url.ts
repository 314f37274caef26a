import { isLoopback } from '../config/settings';
import { ConfigError } from '../errors';

export const ACCOUNT_PATH = '/account';
const ENDPOINT = /^\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/;

/** The relay's address as the world sees it, and the addresses that follow from it. */
export class PublicUrl {
  readonly origin: string;
  readonly host: string;
  /** The relay does not speak TLS, so this also means that a proxy stands in front. */
  readonly isHttps: boolean;

  constructor(text: string | undefined) {
    if (text === undefined) {
      throw new ConfigError(
        'Give the address that people will use, as in: --public-url https://relay.example.org',
      );
    }
    const url = URL.parse(text);
    const allowed = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
    if (!url || !allowed || url.href !== `${url.origin}/`) {
      throw new ConfigError(
        `--public-url must look like https://relay.example.org, with no path, not "${text}". ` +
          'Plain http:// is only for localhost.',
      );
    }
    this.origin = url.origin;
    this.host = url.host;
    this.isHttps = url.protocol === 'https:';
  }

  get tunnelUrl(): string {
    return this.origin.replace(/^http/, 'ws');
  }

  endpointOf(accountId: string): string {
    return `${this.origin}/${accountId}`;
  }

  /** Whether an OAuth `resource` is one of our endpoints, or the relay as a whole. */
  isResource(resource: string): boolean {
    return [this.origin, `${this.origin}/`].includes(resource) || this.ownerOf(resource) !== undefined;
  }

  /** The account whose endpoint this is. */
  ownerOf(resource: string): string | undefined {
    return resource.startsWith(this.origin) ? accountInPath(resource.slice(this.origin.length)) : undefined;
  }
}

export function accountInPath(path: string): string | undefined {
  return ENDPOINT.exec(path)?.[1];
}
