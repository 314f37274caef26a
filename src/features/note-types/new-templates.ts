import { eachNoteMatching, fieldEntries, ofNoteType, sameName } from '../../collection';
import type { Collection, NoteType, Templates } from '../../collection';
import { cardOrdinals } from '../../content/template';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

/** Checks templates that are to be added, and gives the number of cards that they will make. */
export async function cardsOfNewTemplates(
  collection: Collection,
  type: NoteType,
  added: [string, Templates[string]][],
): Promise<number> {
  if (type.isCloze) throw new InputError(`${quote(type.name)} is a cloze type, which has just one template.`);
  const templates = [...type.templates];
  for (const [name, { Front, Back }] of added) {
    if (name !== name.trim().normalize() || !name || name.includes('"'))
      throw new InputError(
        `The template name ${quote(name)} must not be blank, hold a " or have spaces around it.`,
      );
    const twin = templates.find((other) => sameName(other.name, name));
    if (twin)
      throw new InputError(`${quote(name)} needs another name than the template ${quote(twin.name)}.`);
    templates.push({ name, front: Front, back: Back });
  }
  const design = { ...type, templates: templates.slice(type.templates.length) };
  let cards = 0;
  for await (const note of eachNoteMatching(collection, ofNoteType(type.id)))
    cards += cardOrdinals(design, Object.fromEntries(fieldEntries(note))).length;
  return cards;
}
