import { AnkimcpError, codeOf, messageOf, UnavailableError } from '../errors';

/** Another connection holds a lock. The work was rolled back. */
export function isBusy(error: unknown): boolean {
  const deadlock = '40P01';
  return codeOf(error) === deadlock || messageOf(error) === 'database is locked';
}

/** A Postgres connection that was open has gone. */
export function isDisconnect(error: unknown): boolean {
  const codes = /^(ECONNRESET|EPIPE|57P0[1235]|08...)$/;
  const messages = /^Connection terminated unexpectedly|is not queryable$|connection has been discarded$/;
  return codes.test(codeOf(error) ?? '') || messages.test(messageOf(error));
}

const ADVICE: [RegExp, string][] = [
  [/file is not a database/, 'It was left untouched. Name another file, or move this one away.'],
  [/malformed/, 'The file is damaged. Restore it from a backup.'],
  [/database is locked/, 'Another program is keeping it locked. Close that program, or try again later.'],
  [/disk is full|ENOSPC|No space left/, 'Free some disk space and try again.'],
  [
    /unable to open|readonly database|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|EISDIR|disk I\/O/,
    'Check that the path names a file, and that you may write to it and to its folder.',
  ],
  [/password|authentication|pg_hba|role ".*" does not/i, 'Check the user and password in the database URL.'],
  [/database ".*" does not exist/, 'Create that database, or correct the database URL.'],
  [/permission denied|must be owner/, 'Connect as a user who owns the tables and may create more.'],
  [/certificate|SSL/, 'Check `sslmode` and `sslrootcert` in the database URL.'],
  [
    /ECONN|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|timeout|terminat|system is|too many clients/,
    'Check that Postgres is running and that the database URL is right, then try again.',
  ],
];

/** A driver's failure as one that the caller can act on. Any other error is returned as it is. */
export function explain(error: unknown, place: string): unknown {
  if (error instanceof AnkimcpError) return error;
  // A refused connection to a name with several addresses has a code but no message.
  const cause = messageOf(error) || (codeOf(error) ?? '');
  const advice = ADVICE.find(([pattern]) => pattern.test(cause))?.[1];
  if (advice === undefined) return error;
  return new UnavailableError(`The database at ${place} cannot be used (${cause}). ${advice}`);
}
