import { randomInt } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { chunk, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { mapYielding } from '../event-loop';
import { homeFolder } from '../config/home';
import { Settings } from '../config/settings';
import { writeWhole } from '../config/whole-file';
import { ConfigError, InputError, UnavailableError, whenMissing } from '../errors';
import { quote } from '../wording';
import type { Thing } from './things';

export const JOURNAL_VERSION = 3;

// An id is the time in base 36, which sorts, and a random tail, which keeps servers apart.
const ID = { timeDigits: 9, randomDigits: 4, pattern: /^[0-9a-z]{13}$/ };

const THINGS_PER_LINE = 100;

const heading = z.object({
  version: z.literal([1, 2, JOURNAL_VERSION]),
  id: z.string(),
  summary: z.string(),
  /** Such as "3 notes, 1 deck". */
  touched: z.string(),
  /** Which collection and which store. */
  places: z.object({ anki: z.string().optional(), store: z.string().optional() }),
  finished: z.boolean(),
  warnings: z.array(z.string()),
  isStudy: z.boolean().optional(),
});
export type Heading = z.infer<typeof heading>;

export interface ChangeRecord extends Heading {
  things: Thing[];
}

export const timeOf = (id: string): Date => new Date(parseInt(id.slice(0, ID.timeDigits), 36));

/** The id that a file or folder of the journal belongs to. */
export function idOf(name: string): string | undefined {
  const [id = ''] = name.split('.');
  return ID.pattern.test(id) ? id : undefined;
}

/**
 * The journal on disk. Each change has files of its own, so servers share the folder without a lock:
 * `ID.jsonl` (a heading line, then lines of things), `ID.undone` (the id of its undo), `ID.undoing` (when
 * an undo last worked on it) and `ID/` (backups).
 */
@Injectable()
export class Records {
  readonly root: string;
  private lastTime = 0;

  constructor(private readonly settings: Settings) {
    this.root = join(settings.home, 'journal');
  }

  newId(): string {
    this.lastTime = Math.max(this.lastTime + 1, Date.now());
    const tail = randomInt(36 ** ID.randomDigits).toString(36);
    return this.lastTime.toString(36).padStart(ID.timeDigits, '0') + tail.padStart(ID.randomDigits, '0');
  }

  /** A private folder in the journal, created if it is missing. */
  folder(...parts: string[]): Promise<string> {
    return homeFolder(this.settings, 'journal', ...parts);
  }

  /** `flush` waits until the record would survive a power cut. Returns its size. */
  async save({ things, ...head }: ChangeRecord, flush: boolean): Promise<number> {
    let size = 0;
    // A large record is never held in memory as text.
    function* lines(): Generator<string> {
      for (const value of [head, ...chunk(things, THINGS_PER_LINE)]) {
        const line = lineOf(value);
        size += line.length;
        yield line;
      }
    }
    const write = (): Promise<void> => {
      size = 0;
      const text = things.length > THINGS_PER_LINE ? lines() : [...lines()].join('');
      return writeWhole(join(this.root, `${head.id}.jsonl`), text, { flush });
    };
    // The folder is nearly always there, and a rating should not wait to find that out.
    await write().catch(() => this.folder().then(write));
    return size;
  }

  /** Adds to an unfinished record, without writing again what it already has. */
  async append(id: string, things: Thing[], flush: boolean): Promise<void> {
    await appendFile(join(this.root, `${id}.jsonl`), await linesOf(things), { mode: 0o600, flush });
  }

  async load(id: string): Promise<ChangeRecord> {
    const lines = await this.firstLines(id, Infinity);
    if (!lines) {
      throw new InputError(
        `The journal has no change ${quote(id)}. list_changes shows those that it holds, which go back at most ${this.settings.journalDays} days.`,
      );
    }
    const [head, things, ...appended] = lines;
    if (isNewer(head)) {
      throw new ConfigError(`Change ${id} was recorded by a newer ankimcp. Update ankimcp to undo it.`);
    }
    const parsed = heading.safeParse(head);
    if (!parsed.success || !Array.isArray(things)) {
      throw new UnavailableError(
        `The record of change ${id} in ${this.root} is damaged, so it cannot be undone.`,
      );
    }
    // A kill may have cut the last appended line short.
    return { ...parsed.data, things: [things, ...appended.filter(Array.isArray)].flat() as Thing[] };
  }

  /** Reads the first line alone. Undefined when the record is gone or damaged. */
  async heading(id: string): Promise<Heading | 'newer' | undefined> {
    const [head] = (await this.firstLines(id, 1)) ?? [];
    return isNewer(head) ? 'newer' : heading.safeParse(head).data;
  }

  /** The names in the journal or in a folder of it. */
  names(...parts: string[]): Promise<string[]> {
    return readdir(join(this.root, ...parts)).catch(whenMissing([]));
  }

  /** Newest first. */
  async ids(): Promise<string[]> {
    const files = (await this.names()).filter((name) => name.endsWith('.jsonl'));
    return files
      .flatMap((name) => idOf(name) ?? [])
      .sort()
      .reverse();
  }

  async remove(id: string, names = [`${id}.jsonl`, id]): Promise<void> {
    for (const name of names) await rm(join(this.root, name), { recursive: true, force: true });
  }

  async bytesOfBackups(id: string): Promise<number> {
    const files = await Promise.all(
      (await this.names(id)).map((name) => stat(join(this.root, id, name)).catch(whenMissing(undefined))),
    );
    return sumBy(files, (file) => file?.size ?? 0);
  }

  markUndoing(id: string): Promise<void> {
    return writeFile(join(this.root, `${id}.undoing`), String(Date.now()), { mode: 0o600 });
  }

  /** When an undo last worked on it, or 0. */
  async lastUndoing(id: string): Promise<number> {
    return Number(await this.readIfThere(`${id}.undoing`)) || 0;
  }

  markUndone(id: string, undoId: string): Promise<void> {
    return writeFile(join(this.root, `${id}.undone`), undoId, { mode: 0o600 });
  }

  /** The undo that reversed a change, unless that has been undone in turn. */
  async undoneBy(id: string): Promise<string | undefined> {
    const undoId = await this.readIfThere(`${id}.undone`);
    if (!undoId || !ID.pattern.test(undoId)) return undefined;
    return (await this.undoneBy(undoId)) ? undefined : undoId;
  }

  /** Parsed, with undefined for one that is damaged. */
  private async firstLines(id: string, most: number): Promise<unknown[] | undefined> {
    if (!ID.pattern.test(id)) return undefined;
    const input = createReadStream(join(this.root, `${id}.jsonl`));
    const lines: unknown[] = [];
    try {
      // Not readline, which also ends a line at U+2028. JSON leaves that as it is.
      let rest = '';
      for await (const text of input.setEncoding('utf8') as AsyncIterable<string>) {
        const whole = text.split('\n');
        whole[0] = rest + whole[0];
        rest = whole.pop() ?? '';
        if (lines.push(...whole.map(parseOrUndefined)) >= most) return lines;
      }
      return [...lines, parseOrUndefined(rest)];
    } catch (error) {
      return whenMissing(undefined)(error);
    } finally {
      input.destroy();
    }
  }

  private readIfThere(name: string): Promise<string | undefined> {
    return readFile(join(this.root, name), 'utf8').catch(whenMissing(undefined));
  }
}

const lineOf = (value: unknown): string => `${JSON.stringify(value)}\n`;

async function linesOf(things: Thing[]): Promise<string> {
  return (await mapYielding(chunk(things, THINGS_PER_LINE), lineOf)).join('');
}

function isNewer(head: unknown): boolean {
  return z.object({ version: z.number().gt(JOURNAL_VERSION) }).safeParse(head).success;
}

function parseOrUndefined(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
