import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Injectable } from '@nestjs/common';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { transitFolder } from '../../config/transit';
import { fieldText } from '../../content/text';
import { Pace, Writer } from '../../toolkit';
import { Exporter } from '../export';
import { withoutFolder } from '../files';
import { Importer, type ImportReport } from '../import';
import type { Replies, RequestFor } from './protocol';
import { expired, Uploads } from './uploads.service';

/** Well within the view's patience. It repeats the request for the rest. */
const IMPORT_BUDGET_MS = 5000;

/** Imports a file that the app has sent, and exports notes for it to download. */
@Injectable()
export class Transfers {
  constructor(
    private readonly settings: Settings,
    private readonly writer: Writer,
    private readonly importer: Importer,
    private readonly exporter: Exporter,

    private readonly uploads: Uploads,
  ) {}

  async import(request: RequestFor<'import'>, { progress, signal }: Pace): Promise<Replies['import']> {
    const { id, name, dryRun, reversed, steering } = request;
    const path = this.uploads.pathOf(id, name);
    await stat(path).catch(expired);
    const pace = new Pace(progress, signal, IMPORT_BUDGET_MS);
    // Whoever has chosen a front and a back wants plain cards, whatever note type the file names.
    const isPlain = Boolean(steering?.columns?.Front);
    const modelName = reversed ? 'Basic (and reversed card)' : undefined;
    const order = { name: 'An import', effect: 'add' as const, sources: [request.source], pace, dryRun };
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
      throw withoutFolder(error, path);
    }
  }

  async export({ query, format, isKept }: RequestFor<'export'>): Promise<Replies['export']> {
    const id = await this.uploads.newFolder();
    const folder = isKept ? await homeFolder(this.settings, 'exports') : transitFolder(this.settings, id);
    const { path, count, message } = await this.exporter.export(query, format, folder);
    return { id, name: isKept ? path : basename(path), count, message };
  }
}
