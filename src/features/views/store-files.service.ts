import { randomUUID } from 'node:crypto';
import { open, readdir, rm, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { Injectable } from '@nestjs/common';
import { HOUR_MS } from '../../collection';
import { homeFolder } from '../../config/home';
import { MIB } from '../../config/limits';
import { isReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { fieldText } from '../../content/text';
import { AnkimcpError, codeOf, ConfigError, InputError } from '../../errors';
import { Pace, quote, Writer } from '../../toolkit';
import { Exporter } from '../export';
import { Importer, type ImportReport } from '../import';
import { MAX_UPLOAD_MIB, PIECE_BYTES } from './file-limits';
import type { Replies, RequestFor } from './protocol';
import { StudyService } from './study.service';

const TRANSIT = 'transit';
/** Well within the view's patience. It repeats the request for the rest. */
const IMPORT_BUDGET_MS = 5000;
const MAX_NAME_BYTES = 255;

/** Carries files between the view and the store. The browser may be on another computer, so they go in pieces. */
@Injectable()
export class StoreFiles {
  constructor(
    private readonly settings: Settings,
    private readonly writer: Writer,
    private readonly importer: Importer,
    private readonly exporter: Exporter,
    private readonly study: StudyService,
  ) {}

  async upload({ id: given, name, offset, data }: RequestFor<'upload'>): Promise<Replies['upload']> {
    if (isReadOnly(this.settings))
      throw new ConfigError('Nothing can be imported: the server is in read-only mode.');
    const bytes = Buffer.from(data, 'base64');
    if (offset + bytes.length > MAX_UPLOAD_MIB * MIB)
      throw new InputError(
        `${quote(name)} is over the limit of ${MAX_UPLOAD_MIB} MiB. Use "ankimcp import".`,
      );
    const id = given ?? (await this.newFolder());
    const file = await open(this.pathOf(id, name), given ? 'r+' : 'wx', 0o600).catch(expired);
    await file.write(bytes, 0, bytes.length, offset).finally(() => file.close());
    return { id };
  }

  async import(request: RequestFor<'import'>, { progress, signal }: Pace): Promise<Replies['import']> {
    const { id, name, dryRun, reversed, steering } = request;
    const path = this.pathOf(id, name);
    await stat(path).catch(expired);
    const pace = new Pace(progress, signal, IMPORT_BUDGET_MS);
    // Whoever has chosen a front and a back wants plain cards, whatever note type the file names.
    const isPlain = Boolean(steering?.columns?.Front);
    const modelName = reversed ? 'Basic (and reversed card)' : undefined;
    const order = { name: 'An import', effect: 'add' as const, sources: ['store'] as const, pace, dryRun };
    try {
      const report = await this.writer.write<ImportReport>(order, () =>
        this.importer.plan({ ...steering, path, isUpload: true, modelName, isPlain }, pace),
      );
      const texts = report.first_notes.map(({ fields }) => Object.values(fields).map(fieldText));
      return {
        ...report,
        examples:
          dryRun && report.created > 0
            ? texts.map(([front = '', back = '']) => ({ front, back }))
            : undefined,
      };
    } catch (error) {
      // The user knows the file by its name alone.
      if (error instanceof AnkimcpError)
        error.message = error.message.replaceAll(this.folderOf(id) + sep, '');
      throw error;
    }
  }

  async export({ q, format, isKept }: RequestFor<'export'>): Promise<Replies['export']> {
    const id = await this.newFolder();
    const folder = isKept ? await homeFolder(this.settings, 'exports') : this.folderOf(id);
    const { path, count, message } = await this.exporter.export(
      (await this.study.queryOf({ q })) ?? '',
      format,
      folder,
    );
    return { id, name: isKept ? path : basename(path), count, message };
  }

  async download({ id, name, offset }: RequestFor<'download'>): Promise<Replies['download']> {
    const file = await open(this.pathOf(id, name)).catch(expired);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset)
      .finally(() => file.close());
    const next = bytesRead === PIECE_BYTES ? offset + bytesRead : undefined;
    return { data: buffer.toString('base64', 0, bytesRead), next };
  }

  /** Gives its id. Those that are an hour old go. */
  private async newFolder(): Promise<string> {
    const root = await homeFolder(this.settings, TRANSIT);
    for (const id of await readdir(root)) {
      const age = await stat(join(root, id)).then(
        ({ mtimeMs }) => Date.now() - mtimeMs,
        () => 0,
      );
      if (age > HOUR_MS) await rm(join(root, id), { recursive: true, force: true });
    }
    const id = randomUUID();
    await homeFolder(this.settings, TRANSIT, id);
    return id;
  }

  private folderOf(id: string): string {
    return join(this.settings.home, TRANSIT, id);
  }

  /** The name is kept as far as a disk allows, since it names the deck. */
  private pathOf(id: string, name: string): string {
    const safe = name.replace(/[\\/:*?"<>|\p{Cc}]|^\.*$/gu, '_');
    if (Buffer.byteLength(safe) > MAX_NAME_BYTES)
      throw new InputError(
        `The name ${quote(name)} is over the limit of ${MAX_NAME_BYTES} bytes. Rename the file.`,
      );
    return join(this.folderOf(id), safe);
  }
}

function expired(error: unknown): never {
  throw codeOf(error) === 'ENOENT'
    ? new InputError('The server no longer has that file. Start again.')
    : error;
}
