// Apart from the protocol, so that the page can import them without zod.

/** The editor may do a job where the assistant has one of these tools for it. */
export const TOOLS_FOR = {
  add: ['addNote', 'add_card'],
  edit: ['updateNoteFields', 'edit_card'],
  tag: ['addTags'],
  makeDeck: ['createDeck', 'add_card'],
} as const;
export type Job = keyof typeof TOOLS_FOR;

/** The largest file that a card can show in the app. */
export const MAX_BROUGHT_MIB = 20;
