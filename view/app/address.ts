import { pickBy } from 'es-toolkit';
import type { BaseLocationHook } from 'wouter-preact';
import { host } from './client';
import { kept } from './kept';
import { clearMessages } from './messages';

/** Where the app is, such as `/cards?q=tag:verbs`. In a tab it follows the `#`. A chat has no place to show it. */
export const address = kept('address', '/');

/** The search that each page last had, so that its tab leads back to it. */
const searches = kept<Record<string, string>>('searches', {});

export const pathOf = (to: string): string => to.split('?')[0] ?? '/';

export const lastAddressOf = (path: string): string => searches.value[path] ?? path;

export function go(to: string, { replace = false } = {}): void {
  if (to === address.peek()) return;
  host.showAddress?.(to, replace);
  arrive(to);
}

export function arrive(to: string): void {
  if (pathOf(to) !== pathOf(address.peek())) clearMessages();
  address.value = to;
  searches.value = { ...searches.peek(), [pathOf(to)]: to };
}

type Values = Record<string, string | undefined>;

export function addressOf(path: string, values: Values): string {
  const search = new URLSearchParams(pickBy(values, Boolean) as Record<string, string>).toString();
  return search ? `${path}?${search}` : path;
}

export const searchValues = (): Values =>
  Object.fromEntries(new URLSearchParams(address.value.replace(/^[^?]*/, '')));

/** Changes some values of this page's address. */
export function setSearch(values: Values, { replace = true } = {}): void {
  go(addressOf(pathOf(address.peek()), { ...searchValues(), ...values }), { replace });
}

/** For the router. */
export const useAddress: BaseLocationHook = Object.assign(
  (): [string, typeof go] => [pathOf(address.value), go],
  {
    hrefs: (to: string) => `#${to}`,
    searchHook: () => address.value.replace(/^[^?]*/, ''),
  },
);
