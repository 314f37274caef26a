import { formulaPictures } from '../../content/formula-pictures';
import { MediaMentions, plainKey } from '../../content/media-mentions';
import { fromModel } from '../note-type';
import type { AnkiPackage } from './anki-package';

/**
 * For an export of whole decks that `keepNotes` has cut down, and that may be given away: drops the decks, presets,
 * note types and files that only the other notes had. It must be in a layout before the newest.
 */
export function dropStrays(copy: AnkiPackage): void {
  const { catalogue, sqlite, media } = copy;
  const keepOnly = (column: string, ids: number[]): void =>
    sqlite.run(
      `UPDATE col SET ${column} = (SELECT json_group_object(key, json(value)) FROM json_each(${column})
        WHERE CAST(key AS integer) IN (SELECT value FROM json_each(?)))`,
      JSON.stringify(ids),
    );
  const notes = copy.notes();
  const homeIds = new Set(copy.cards().flatMap(({ did, odid }) => [did, odid]));
  const homes = catalogue.decks().filter(({ id }) => homeIds.has(id));
  // Every collection has a deck and a preset with the id 1.
  const decks = catalogue
    .deckSettings()
    .filter(({ id, name }) => id === 1 || homes.some((home) => `${home.name}::`.startsWith(`${name}::`)));
  keepOnly(
    'decks',
    decks.map(({ id }) => id),
  );
  keepOnly('dconf', [1, ...decks.map(({ preset }) => preset)]);
  keepOnly('models', [...new Set(notes.map(({ mid }) => mid))]);

  const designs = catalogue.noteTypes().map((type) => fromModel(catalogue.definition(type)));
  const texts = [
    ...notes.map(({ flds }) => flds),
    ...designs.flatMap(({ css, templates }) => [
      css,
      ...templates.flatMap(({ front, back }) => [front, back]),
    ]),
  ];
  const mentions = new MediaMentions([...media.keys()]);
  const used = new Set(texts.flatMap((text) => [...mentions.in(text), ...formulaPictures(text)]));
  for (const name of media.keys()) if (!used.has(plainKey(name))) media.delete(name);
}
