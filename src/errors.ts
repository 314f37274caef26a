/** A failure whose message is written for the caller: what failed, with which value, and what to do next. */
export class AnkimcpError extends Error {
  override name = this.constructor.name;
}

/** The request cannot be carried out as it was made. Nothing changed. */
export class InputError extends AnkimcpError {}

/** A flag or variable is wrong, or forbids the request. Nothing changed. */
export class ConfigError extends AnkimcpError {}

/** Anki, a database or another server cannot be used right now. Nothing changed. */
export class UnavailableError extends AnkimcpError {}

/** Anki is closed or not installed, or has no add-on. */
export class NoAnkiError extends UnavailableError {}

/** Someone changed what a write was about to overwrite, so that write was not made. */
export class ChangedError extends AnkimcpError {}

/** A request was sent and no reply came, so it may or may not have been carried out. */
export class LostReplyError extends AnkimcpError {}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

/** The `code` of a system or driver error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}

/** For `.catch()`: turns a missing file into a value. */
export function whenMissing<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return value;
    throw error;
  };
}
