import { ConfigError } from '../errors';

export type DatabaseLocation = { kind: 'sqlite'; file: string } | { kind: 'postgres'; url: string };

/** Where a database lives, fit for an error or a log: never the user, the password or the options. */
export function describeLocation(location: DatabaseLocation): string {
  if (location.kind === 'sqlite') return location.file;

  // Postgres allows a user with no host, which a URL does not.
  const url = URL.parse(location.url.replace('@/', '@localhost/'));
  if (url === null || !/^postgres(ql)?:$/.test(url.protocol) || hasSpilledPassword(url)) {
    throw new ConfigError(
      'The database URL must look like postgres://user:password@host:5432/database, with any @ / ? or # in ' +
        'the user or password percent-encoded. Correct or unset it. Its value is not shown, as it may hold a password.',
    );
  }
  return `postgres://${url.host}${url.pathname}`;
}

/** An unescaped `/`, `?` or `#` ends the host early, so part of the password would pass for an address. */
function hasSpilledPassword(url: URL): boolean {
  return `${url.pathname}${url.search}${url.hash}`.includes('@');
}
