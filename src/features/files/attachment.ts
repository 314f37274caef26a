import { z } from 'zod';
import type { Settings } from '../../config/settings';
import { InputError } from '../../errors';
import type { AddressPolicy } from '../../net/address-guard';

const WAY_ON = 'Ask the user to attach it again, or call study with page "drop" for them to drop it there.';

/** A file from the chat, as ChatGPT passes one. Its phone apps have sent a bare reference instead. */
export const attachment = z
  .object(
    {
      download_url: z.string(),
      file_id: z.string(),
      mime_type: z.string().optional(),
      file_name: z.string().optional(),
    },
    `the host passed no link to the attachment. ${WAY_ON}`,
  )
  .optional();

/** For the `meta` of a tool whose argument `file` is one. */
export const TAKES_ATTACHMENT = { 'openai/fileParams': ['file'] };

/** The three ways to give a file. */
export interface FileSource {
  path?: string;
  url?: string;
  file?: z.output<typeof attachment>;
}

/** The same guards hold for media and documents. */
export function downloadPolicy({ mediaHosts }: Settings): AddressPolicy & { maxRedirects: number } {
  return {
    maxRedirects: 5,
    allowedHosts: mediaHosts,
    advice: 'If you trust it, add it to MEDIA_ALLOWED_HOSTS.',
  };
}

/** For `.catch()`. The model did not choose an attachment's link, and cannot mend it. */
export function fromAttachment(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  throw new InputError(
    `The attachment could not be used. ${error.message.replace(/ Check the URL\.$/, '')} ${WAY_ON}`,
  );
}
