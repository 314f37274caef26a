import type { NoteType } from '../../anki';
import { GAP_OPENING } from '../../content/cloze';
import type { PictureNamer } from '../../content/markdown';
import { markdownFieldToHtml } from '../../formats/reading/markdown-field';
import type { MarkdownFile } from '../../formats/reading/types';
import { draftEach, type Drafted, FIELD_JOINER, type FindNoteType, stockName } from './drafts';

interface Options {
  find: FindNoteType;
  modelName?: string;
  namePicture: PictureNamer;
}

export async function draftMarkdown(
  file: MarkdownFile,
  { find, modelName, namePicture }: Options,
): Promise<Drafted> {
  const chosen = modelName === undefined ? undefined : await find(modelName);
  // One file may mix questions and gaps, and the caller's note type can suit only one of the two.
  const noteTypeFor = async (first: string, named?: string): Promise<NoteType> => {
    const hasGap = GAP_OPENING.test(first);
    return chosen && chosen.isCloze === hasGap ? chosen : find(named ?? stockName(hasGap));
  };

  const { drafts, problems } = await draftEach(file.entries, async ({ line, deck, tags, ...entry }) => {
    const html: string[] = [];
    for (const field of entry.fields) html.push(await markdownFieldToHtml(field, namePicture));
    const noteType = await noteTypeFor(html[0] ?? '', entry.noteType);
    const last = noteType.fields.length - 1;
    const fields = noteType.fields.map((_, at) =>
      at < last ? (html[at] ?? '') : html.slice(last).filter(Boolean).join(FIELD_JOINER),
    );
    return { line, noteType, deck, tags, fields };
  });
  return { drafts, problems: [...file.problems, ...problems], notices: [] };
}
