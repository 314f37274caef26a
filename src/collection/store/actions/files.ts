import { readFile } from 'node:fs/promises';
import { hashedName, legalName, newFileName } from '../../../content/media-names';
import { digestOf } from '../../files';
import { asStored } from '../../names';
import { fileDigests, fileNames, storedFile, storeFile } from '../media';
import { exportNotes, notesByGuid } from '../packages';
import { fileMatcher } from '../search/wildcards';
import type { Operations } from './operations';

export const fileOperations: Operations = {
  exportNotes: (session, { notes, path, changing }) =>
    exportNotes(session, notes, path, changing !== undefined),
  packageOverlap: async (session, { guids }) => ({
    notes: await notesByGuid(session, guids),
    descriptions: [],
  }),

  getMediaFilesNames: async (session, { pattern }) => (await fileNames(session)).filter(fileMatcher(pattern)),
  retrieveMediaFile: async (session, { filename }) =>
    (await storedFile(session, filename))?.toString('base64') ?? false,
  mediaDigests: (session, { names }) => fileDigests(session, names),
  deleteMediaFile: (session, { filename }) => session.remove('ankimcp_media', 'name', [asStored(filename)]),

  async storeMediaFile(session, file) {
    const bytes = 'data' in file ? Buffer.from(file.data, 'base64') : await readFile(file.path);
    // A file that is replaced or brought back keeps its capitals, since notes spell it so.
    let name = file.deleteExisting ? legalName(file.filename) : newFileName(file.filename);
    const [digest] = await fileDigests(session, [name]);
    if (digest && digest !== digestOf(bytes) && !file.deleteExisting) name = hashedName(name, bytes);
    await storeFile(session, name, bytes);
    return name;
  },
};
