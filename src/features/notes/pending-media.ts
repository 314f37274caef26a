import { unescape } from 'node:querystring';
import { MIB } from '../../config/limits';
import { InputError } from '../../errors';
import type { Change } from '../../journal';
import { quote } from '../../toolkit';
import { spellingsInField } from '../media';
import type { CheckedMedia, MediaService, MediaSource, MediaSources } from '../media';

const MAX_BYTES_PER_CALL = 256 * MIB;
const PICTURE_EXTENSION = /\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp)$/i;

/**
 * The files that one call brings. Asking for a name fetches a file and applies the guards; with a `change`,
 * it also stores the file. All are checked before any is stored, so a refusal leaves nothing behind.
 */
export class PendingMedia {
  private readonly loaded = new Map<string, CheckedMedia>();
  private readonly stored = new Map<CheckedMedia, string>();
  private bytes = 0;
  /** The hosts of the URLs that were not fetched. */
  readonly unfetched = new Set<string>();

  constructor(
    private readonly sources: MediaSources,
    private readonly media: MediaService,
    /** Nothing is downloaded: an empty file stands in for each URL. */
    private readonly isOffline = false,
  ) {}

  async file(source: MediaSource, change?: Change): Promise<string> {
    return this.nameOf(await this.load(source), change);
  }

  /** For the source of a Markdown picture: a URL, a path, a data URI or the name of a stored file. */
  async picture(source: string, change?: Change): Promise<string> {
    return isBareName(source) ? this.storedName(source) : this.nameOf(await this.loadPicture(source), change);
  }

  /** The name that `picture` would give with a `change`. It stores nothing. */
  async foreseenPicture(source: string): Promise<string> {
    return isBareName(source) ? this.storedName(source) : this.media.nameFor(await this.loadPicture(source));
  }

  /** A file that has been fetched, by the name that it has before it is stored. */
  bytesOf(name: string): Buffer | undefined {
    const names = [name, unescape(name)];
    return [...this.loaded.values()].find(({ filename }) => names.includes(filename))?.bytes;
  }

  private async storedName(source: string): Promise<string> {
    const name = await this.media.find(spellingsInField(source));
    if (name !== undefined) return name;
    throw new InputError(
      `The collection has no picture ${quote(source)}. Give its URL or full path, or store it with storeMediaFile first.`,
    );
  }

  private async loadPicture(source: string): Promise<CheckedMedia> {
    const file = await this.load(sourceOfPicture(source));
    if (!PICTURE_EXTENSION.test(file.filename)) file.filename += await extensionOf(file, source);
    return file;
  }

  private async load(source: MediaSource): Promise<CheckedMedia> {
    const key = JSON.stringify(source);
    const known = this.loaded.get(key);
    if (known) return known;
    const file =
      this.isOffline && source.url
        ? this.standIn(source.url, source.filename)
        : await this.sources.load(source);
    this.bytes += file.bytes.length;
    if (this.bytes > MAX_BYTES_PER_CALL) {
      throw new InputError(
        `The files of one call may take ${MAX_BYTES_PER_CALL / MIB} MiB. Send fewer at a time.`,
      );
    }
    this.loaded.set(key, file);
    return file;
  }

  private standIn(url: string, filename: string): CheckedMedia {
    const host = URL.parse(url)?.host;
    if (!host) throw new InputError(`${quote(url)} is not the address of a file on the web.`);
    this.unfetched.add(host);
    return { filename: filename.includes('.') ? filename : `${filename}.png`, bytes: Buffer.alloc(0) };
  }

  private async nameOf(file: CheckedMedia, change?: Change): Promise<string> {
    if (!change) return file.filename;
    const name = this.stored.get(file) ?? (await this.media.store(file, change));
    this.stored.set(file, name);
    return name;
  }
}

const isBareName = (source: string): boolean => !/[/\\]/.test(source);

function sourceOfPicture(source: string): MediaSource {
  if (source.startsWith('data:')) return { filename: 'picture', data: source };
  const url = /^https?:/i.test(source) ? URL.parse(source) : null;
  const last = (url ? unescape(url.pathname) : source).split(/[/\\]/).at(-1) ?? '';
  const filename = PICTURE_EXTENSION.test(last) ? last : 'picture';
  return url ? { filename, url: source } : { filename, path: source };
}

async function extensionOf({ bytes }: CheckedMedia, source: string): Promise<string> {
  const { imageSize } = await import('image-size');
  try {
    return `.${imageSize(bytes).type}`;
  } catch {
    throw new InputError(
      `${quote(source)} is not a picture. Store it with storeMediaFile, and write [sound:name].`,
    );
  }
}
