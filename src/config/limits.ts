export const MIB = 1024 * 1024;

/** The largest HTTP body or stdio line that the server reads. */
export const MAX_MESSAGE_BYTES = 32 * MIB;

/** The largest tool result. Clients drop the connection at a message of 10 MiB. */
export const MAX_RESULT_BYTES = 9.5 * MIB;

/** Claude Desktop refuses a result of over a megabyte. */
export const CHAT_RESULT_BYTES = 1_000_000;

/** Past about this many characters, a host may hand none of a result to the page that it opens. */
export const PAGE_RESULT_CHARACTERS = 140_000;

/** Longer than a client or proxy keeps an idle connection, or it would send a call down one that we are closing. */
export const KEEP_ALIVE_MS = 75_000;
