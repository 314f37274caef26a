import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { inputRequired, type InputRequiredResult } from '@modelcontextprotocol/server';
import type { McpContext } from '@rekog/mcp-nest';
import { allowFolder } from '../config/readable-folders';
import type { Settings } from '../config/settings';
import { InputError } from '../errors';
import { quote } from '../wording';
import { callerOf } from './caller';
import { NotAllowedError } from './local-file';

/**
 * Runs a call. If it needs a folder that is not allowed, and the host has a dialog, the result is a question.
 * The host puts that to the person, and repeats the call with the answer, where the assistant cannot write.
 */
export async function askingForFolders<T>(
  context: McpContext,
  settings: Settings,
  call: () => Promise<T>,
): Promise<T | InputRequiredResult> {
  const allowed = new Set<string>();
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof NotAllowedError) || !hasDialog(context) || allowed.has(error.folder))
        throw error;
      // An answer holds only for the folder that it was given for.
      const key = `allow-${createHash('sha256').update(error.folder).digest('hex')}`;
      const answer = context.getInputResponse(key);
      if (answer.kind !== 'elicit') return question(key, error);
      if (answer.action === 'cancel') throw error;
      if (answer.action === 'decline')
        throw new InputError(`The user declined to let ${quote(basename(error.file))} be read.`);
      await allowFolder(settings, error.folder);
      allowed.add(error.folder);
    }
  }
}

/** An older client declares this once a connection, so over stateless HTTP it has none. */
function hasDialog(context: McpContext): boolean {
  const { elicitation } = callerOf(context).capabilities ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** The form has no field, so that one click answers it. */
function question(key: string, { file, folder }: NotAllowedError): InputRequiredResult {
  const what = file === folder ? 'the file' : 'the documents and lists in';
  const message =
    `The assistant wants to read ${quote(basename(file))}. Let assistants read ${what} ${folder.replace(/\p{C}/gu, '?')} from now on? ` +
    "What they read goes to the assistant's provider.";
  const form = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } });
  return inputRequired({ inputRequests: { [key]: form } });
}
