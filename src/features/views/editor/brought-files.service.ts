import { readFile, stat } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { MIB } from '../../../config/limits';
import { codeOf, InputError } from '../../../errors';
import { quote } from '../../../toolkit';
import { Uploads } from '../uploads.service';
import type { BroughtFile } from './protocol';
import { MAX_BROUGHT_MIB } from './rules';

interface Attachment {
  filename: string;
  data: string;
  fields: string[];
}

/** The pictures and sounds that the editor has uploaded. */
@Injectable()
export class BroughtFiles {
  constructor(private readonly uploads: Uploads) {}

  /** As a note's attachments. They go into no field, because the editor has put them where the user wants them. */
  async attachments(files: BroughtFile[]): Promise<Attachment[]> {
    const attachments: Attachment[] = [];
    for (const file of files)
      attachments.push({ filename: file.name, data: await this.read(file), fields: [] });
    return attachments;
  }

  private async read({ id, name }: BroughtFile): Promise<string> {
    const path = this.uploads.pathOf(id, name);
    try {
      if ((await stat(path)).size > MAX_BROUGHT_MIB * MIB)
        throw new InputError(`${quote(name)} is over the limit of ${MAX_BROUGHT_MIB} MiB.`);
      return await readFile(path, 'base64');
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      throw new InputError(
        `The picture or sound ${quote(name)} has waited too long to be saved. Take it out, and put it in again.`,
      );
    }
  }
}
