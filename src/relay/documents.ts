import type { AddressPolicy } from '../net/address-guard';
import { download } from '../net/download';
import { MAX_DOCUMENT_BYTES } from './limits';

const TIMEOUT_MS = 5000;

/** Gets a client's metadata document or keys. A stranger chose the URL, so only public addresses are tried. */
export async function fetchDocument(url: string, policy: AddressPolicy = {}): Promise<Response> {
  const limits = { maxBytes: MAX_DOCUMENT_BYTES, timeoutMs: TIMEOUT_MS, maxRedirects: 0 };
  const { bytes, headers } = await download(url, { ...policy, ...limits });
  return new Response(bytes.toString(), { headers: { 'cache-control': headers['cache-control'] ?? '' } });
}
