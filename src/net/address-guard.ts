import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { codeOf, InputError, messageOf } from '../errors';

/** Gives the addresses of a host name. */
export type Resolver = (hostname: string) => Promise<string[]>;

export interface AddressPolicy {
  /** Host names or addresses that pass although they are private. */
  allowedHosts?: readonly string[];
  /** What the caller can do about a refused address. */
  advice?: string;
  resolve?: Resolver;
}

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

/** The addresses that a request for the URL may connect to. Every one is judged, not only the first. */
export async function checkedAddresses(url: URL, policy: AddressPolicy): Promise<string[]> {
  const { allowedHosts = [], advice = '', resolve = systemResolver } = policy;
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new InputError(`Only http and https URLs can be fetched, not ${url.protocol} ones.`);
  }
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const addresses = ipaddr.isValid(host)
    ? [host]
    : await resolve(host).catch((error: unknown) => {
        throw new InputError(
          `The host ${host} was not found (${codeOf(error) ?? messageOf(error)}). Check the URL.`,
        );
      });

  const refused = addresses.find((address) => !isPublicAddress(address) && !allowedHosts.includes(address));
  if (refused !== undefined && !allowedHosts.includes(host)) {
    throw new InputError(
      `The host ${host} is not allowed: ${refused} is a private or reserved address. ${advice}`.trim(),
    );
  }
  return addresses;
}
