import { ConfigError } from '../../errors';

const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/(\[[\da-f:]+\]|[\w*.-]+)(:(\d+|\*))?$/;

/** A test for whether a web origin is among the entries, in which `*` stands for a host label or a port. */
export function originMatcher(entries: readonly string[]): (origin: string) => boolean {
  const patterns = entries.map(originPattern);
  return (origin) => patterns.some((pattern) => pattern.test(origin));
}

function originPattern(entry: string): RegExp {
  const origin = entry.toLowerCase().replace(/\/$/, '');
  if (!ORIGIN.test(origin)) {
    throw new ConfigError(
      `ALLOWED_ORIGINS has "${entry}", which is not an origin such as https://example.com.`,
    );
  }
  const pattern = origin
    .replace(/[.+[\]]/g, '\\$&')
    .replace(/:\*$/, '(:\\d+)?')
    .replaceAll('*', '[a-z\\d-]+');
  return new RegExp(`^${pattern}$`, 'i');
}
