import { markdownToHtml, type PictureNamer } from '../../content/markdown';
import type { Fields } from './note-checks';

export type Format = 'html' | 'markdown';

export async function toHtml(
  fields: Fields,
  format: Format | undefined,
  namePicture: PictureNamer,
): Promise<Fields> {
  if (format !== 'markdown') return fields;
  const entries: [string, string][] = [];
  for (const [name, value] of Object.entries(fields))
    entries.push([name, await markdownToHtml(value, namePicture)]);
  return Object.fromEntries(entries);
}
