// Apart from the protocol, so that the page can import them without zod.

/** Under the megabyte at which hosts refuse a message. A multiple of 3, so that base64 pieces can be joined. */
export const PIECE_BYTES = 600_000;
export const MAX_UPLOAD_MIB = 1024;
