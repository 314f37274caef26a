export { MAX_DOCUMENT_BYTES, RESULT } from './limits';
export { inThread } from './threads';
export type { Excerpt, PageLabel } from './types';
