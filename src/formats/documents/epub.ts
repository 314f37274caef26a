import { DomUtils, parseDocument } from 'htmlparser2';
import { damaged } from '../archive';
import { Cascade } from '../../content/css/cascade';
import { readPage } from '../../content/visible-text/html-reader';
import { encrypted } from './refusals';
import { paginated } from './text-pages';
import type { DocumentFile, OpenDocument } from './types';
import { all, partAt, XmlPackage } from './xml-package';

const ENCRYPTION = 'META-INF/encryption.xml';

/** The chapters in reading order, each starting a page. */
export function openEpub(file: DocumentFile): Promise<OpenDocument> {
  return XmlPackage.using(file, async (parts) => {
    const listing = all(await parts.xml('META-INF/container.xml'), 'rootfile')[0]?.attribs['full-path'];
    if (!listing) throw damaged(file.shown, 'it holds no book');
    const book = await parts.xml(listing);
    const links = new Map(all(book, 'item').map(({ attribs }) => [attribs.id, attribs.href]));
    const chapters = all(book, 'itemref').map(({ attribs }) =>
      partAt(links.get(attribs.idref) ?? '', listing),
    );

    // A free book may list its fonts there.
    const locked = parts.has(ENCRYPTION) ? all(await parts.xml(ENCRYPTION), 'CipherReference') : [];
    if (locked.some(({ attribs }) => chapters.includes(partAt(attribs.URI ?? '', '')))) throw encrypted(file);

    const texts: string[] = [];
    for (const chapter of chapters) texts.push(chapterText(await parts.text(chapter)));
    return paginated(texts);
  });
}

function chapterText(xhtml: string): string {
  // Read as HTML, a <title/> or <script/> would swallow the chapter.
  const chapter = parseDocument(xhtml, { recognizeSelfClosing: true, recognizeCDATA: true });
  const [body] = all(chapter, 'body');
  // A page of fixed layout may be a drawing.
  if (!body) return all(chapter, 'text').map(DomUtils.textContent).join('\n');
  const { aboveRule, text } = readPage(
    { root: body, lookOf: new Cascade([]).lookOf },
    { unfold: true, nameFiles: true },
  );
  return `${aboveRule}\n${text}`;
}
