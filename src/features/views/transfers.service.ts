import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Collection } from '../../collection';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { transitFolder } from '../../config/transit';
import { InputError } from '../../errors';
import type { OnOutline, Outline } from '../../formats/lists/outline';
import { Pace, Writer } from '../../toolkit';
import { Exporter } from '../export';
import { withoutFolder } from '../files';
import { Importer, type ImportReport } from '../import';
import type { Imported } from './file-protocol';
import type { Replies, RequestFor } from './protocol';
import { expired, Uploads } from './uploads.service';

/** Well within the view's patience. It repeats the request for the rest. */
const IMPORT_BUDGET_MS = 5000;
const NOTHING: Imported = { created: 0, cards: 0, skipped: 0, failed: 0, problems: [], decks: [] };

/** Imports a file that the app has sent, and exports notes for it to download. */
@Injectable()
export class Transfers {
  constructor(
    private readonly settings: Settings,
    private readonly writer: Writer,
    private readonly importer: Importer,
    private readonly exporter: Exporter,
    private readonly collection: Collection,
    private readonly uploads: Uploads,
  ) {}

  async import(request: RequestFor<'import'>, pace: Pace): Promise<Replies['import']> {
    await stat(this.uploads.pathOf(request.id, request.name)).catch(expired);
    if (!request.dryRun) return this.run(request, pace);

    const outline: Outline = {};
    const found = await this.run(request, pace, (part) => Object.assign(outline, part)).catch(
      (error: unknown) => {
        if (error instanceof InputError) return { ...NOTHING, refusal: error.message };
        throw error;
      },
    );
    return { ...found, outline, noteTypeNames: await this.collection.call('modelNames') };
  }

  private async run(
    { id, name, source, dryRun, choices }: RequestFor<'import'>,
    { progress, signal }: Pace,
    onOutline?: OnOutline,
  ): Promise<Imported> {
    const path = this.uploads.pathOf(id, name);
    const pace = new Pace(progress, signal, IMPORT_BUDGET_MS);
    const order = { name: 'An import', effect: 'add' as const, sources: [source], pace, dryRun };
    try {
      return await this.writer.write<ImportReport>(order, () =>
        this.importer.plan({ ...choices, path, isUpload: true, onOutline }, pace),
      );
    } catch (error) {
      throw withoutFolder(error, path);
    }
  }

  async export({ query, format, history, isKept }: RequestFor<'export'>): Promise<Replies['export']> {
    const id = await this.uploads.newFolder();
    const folder = isKept ? await homeFolder(this.settings, 'exports') : transitFolder(this.settings, id);
    const { path, count, message } = await this.exporter.export(query, format, folder, history);
    return { id, name: isKept ? path : basename(path), count, message };
  }
}
