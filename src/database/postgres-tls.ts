/** The modes that pg does not read as psql does, as those to try in their place. */
const ATTEMPTS: Record<string, string[]> = {
  prefer: ['require', 'disable'],
  allow: ['disable', 'require'],
  'no-verify': ['require'],
};

/** The URLs that make pg connect as psql does, in the order to try them. */
export function urlsToTry(url: string, defaultMode = process.env.PGSSLMODE): string[] {
  const [address, query] = url.split(/\?(.*)/s);
  const options = new URLSearchParams(query);
  // With `ssl`, the URL was written for pg.
  if (options.has('ssl') && !options.has('sslmode')) return [url];

  let mode = options.get('sslmode') || defaultMode || 'prefer';
  if (options.get('sslrootcert') === 'system') {
    options.delete('sslrootcert');
    mode = 'verify-full';
  }
  // A public authority's word is worth nothing unless the name is checked too.
  if (mode === 'verify-ca' && !options.has('sslrootcert')) mode = 'verify-full';

  return (ATTEMPTS[mode] ?? [mode]).map((each) => {
    options.set('sslmode', each);
    options.set('uselibpqcompat', 'true');
    return `${address}?${options.toString()}`;
  });
}
