// Times read_document on a PDF of 100 full pages, and gives the idle memory before and afterwards.
import { setTimeout as sleep } from 'node:timers/promises';
import { bookPages, pdfWith } from '../test/support/documents';
import { testEnvironment } from '../test/support/environment';
import { residentMib } from './support/memory';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { timed } from './support/timing';

const PAGES = 100;
/** A little longer than a thread waits for more work. */
const IDLE_MS = 12_000;

async function main(): Promise<void> {
  const path = pdfWith(bookPages(PAGES));
  const environment = await testEnvironment();
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
  const readAll = async (): Promise<void> => {
    let read = 0;
    for (let pages: string | undefined = '1-'; pages;) {
      const result = JSON.parse(await server.call('read_document', { path, pages }));
      read += result.pages.length;
      pages = result.next_pages;
    }
    if (read !== PAGES) throw new Error(`${read} pages were read.`);
  };
  const time = async (work: () => Promise<unknown>): Promise<string> => milliseconds(await timed(work));
  const idleMemory = (): Promise<string> => sleep(IDLE_MS).then(() => `${residentMib(server.pid)} MiB`);

  const rows = [
    ['Idle memory before', await idleMemory()],
    [`The text of ${PAGES} pages, first use`, await time(readAll)],
    ['The same again', await time(readAll)],
    [
      'One page as a picture',
      await time(() => server.call('read_document', { path, pages: '1', pictures: true })),
    ],
    ['Idle memory afterwards', await idleMemory()],
  ];
  await server.close();
  printTable('Documents', ['What', 'Figure'], rows);
}

void main();
