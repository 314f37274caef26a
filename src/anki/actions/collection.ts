import { z } from 'zod';
import { read, takes, write } from './action';
import { type Direction, syncReport } from './engine';
import { ignored, strings } from './shapes';

type File = { filename: string };

export const collectionActions = {
  version: read(takes(), z.number()),
  apiReflect: read(takes<{ scopes: ['actions'] }>(), z.object({ actions: strings })),
  getActiveProfile: read(takes(), z.string().nullable()),
  /** Only the bridge takes a direction and gives a report. */
  sync: write(takes<{ direction?: Direction }>(), syncReport.nullable(), 'long'),
  exportPackage: read(takes<{ deck: string; path: string; includeSched: boolean }>(), z.boolean(), 'long'),
  importPackage: write(takes<{ path: string }>(), z.boolean(), 'long'),

  getMediaDirPath: read(takes(), z.string()),
  getMediaFilesNames: read(takes<{ pattern: string }>(), strings, 'large'),
  /** Base64, or false when there is no such file. */
  retrieveMediaFile: read(takes<File>(), z.union([z.string(), z.literal(false)]), 'large'),
  storeMediaFile: write(
    takes<File & ({ data: string } | { path: string }) & { deleteExisting: boolean }>(),
    z.string(),
    'large',
  ),
  deleteMediaFile: write(takes<File>(), ignored),
};
