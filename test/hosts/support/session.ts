import { join } from 'node:path';
import { bookPages, pdfOf, SCAN } from '../../support/documents';

import { bluePng } from '../../support/pictures';
import { converse, type Host } from './hosts';
import type { Script, Seen } from './model';
import { newPerson } from './person';

export const PAGES = 40;
export const PICTURE = bluePng(64, 48);

/** A skill's name, which nothing else that a host tells the model has. */
export const SKILL = 'anki-mend-leeches';

/** A host may wrap a result in JSON of its own. */
export const unescaped = ({ text }: Seen) => text.replace(/\\+"/g, '"');

/** Sets the host up for a new person, and has the model study, write, read and fail. */
export async function playSession(host: Host) {
  const person = newPerson();
  host.prepare(person);
  await person.ankimcp('setup', host.client, '--yes', '--collection');
  person.write('course/book.pdf', pdfOf(bookPages(PAGES)));
  person.write('course/scans.pdf', pdfOf([...bookPages(1), SCAN, SCAN]));
  await person.directly(async ({ call }) => {
    await call('storeMediaFile', { filename: 'flag.png', data: PICTURE.toString('base64') });
    const fields = { Front: 'Whose flag is this? <img src="flag.png">', Back: 'Blueland' };
    await call('addNote', { deckName: 'Default', modelName: 'Basic', fields });
  });

  const seen: Record<string, Seen> = {};
  const book: Seen[] = [];
  function* script(): Script {
    seen.guide = yield host.call('guide', { topic: 'anki_review' });
    seen.question = yield host.call('next_card');
    const card_id = Number(/"cardId": ?(\d+)/.exec(unescaped(seen.question))?.[1]);
    seen.answer = yield host.call('present_card', { card_id, show_answer: true });
    seen.rating = yield host.call('rate_card', { card_id, rating: 3 });
    const notes = ['Lisboa', 'Zürich'].map((city) => ({
      fields: { Front: `Where is ${city}?`, Back: 'Europe' },
    }));
    seen.added = yield host.call('addNotes', { deckName: 'Default', modelName: 'Basic', notes });
    for (let pages: string | undefined = '1-'; pages && book.length <= PAGES;) {
      book.push(yield host.call('read_document', { path: join(person.work, 'book.pdf'), pages }));
      pages = /"next_pages": ?"([^"]+)"/.exec(unescaped(book.at(-1)!))?.[1];
    }
    seen.scans = yield host.call('read_document', { path: join(person.work, 'scans.pdf') });
    seen.error = yield host.call('addNote', {
      deckName: 'Defualt',
      modelName: 'Basic',
      fields: { Front: 'a' },
    });
  }
  const requests = await converse(host, person, 'quiz me', script);
  return { person, seen, book, first: JSON.stringify(requests[0]) };
}
