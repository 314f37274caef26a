export const MIB = 1024 * 1024;

/** The largest HTTP body or stdio line that the server reads. */
export const MAX_MESSAGE_BYTES = 32 * MIB;
