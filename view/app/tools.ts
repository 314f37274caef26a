import type { Source } from '../../src/features/views/protocol';

// The assistant's tools, as far as the app uses them. So a toolset that is turned off is off here too.

export interface Written {
  changeId?: string;
  warning?: string;
  message?: string;
  success?: boolean;
  /** How many things a repeated call has still to do. */
  remaining?: number;
}

interface Tool<Args, Result = object> {
  args: Args & { source: Source };
  result: Result & Written;
}

interface Search {
  query: string;
}

export interface ListedChange {
  changeId: string;
  time: string;
  summary: string;
  undoneBy?: string;
  warning?: string;
}

export interface Tools {
  suspend: Tool<Search>;
  unsuspend: Tool<Search>;
  changeDeck: Tool<Search & { deck: string }>;
  addTags: Tool<Search & { tags: string }>;
  removeTags: Tool<Search & { tags: string }>;
  forgetCards: Tool<Search & { force?: boolean }>;
  deleteNotes: Tool<
    Search & { confirmDeletion: true; dry_run?: boolean },
    { deletedCount: number; cardsDeleted: number }
  >;
  createDeck: Tool<{ deckName: string }>;
  rename_deck: Tool<{ deck_name: string; to: string }, { deck_name: string }>;
  delete_deck: Tool<
    { deck_name: string; confirmDeletion: true; dry_run?: boolean },
    { cards_deleted: number; decks_deleted: number }
  >;
  deck_options: Tool<
    { deck_name: string },
    { new_per_day: number; desired_retention?: number; fsrs?: boolean }
  >;
  set_deck_options: Tool<{ deck_name: string; new_per_day?: number; desired_retention?: number }>;
  add_cards: Tool<{ cards: { front: string; back?: string }[] }>;
  list_changes: { args: { limit: number; offset?: number }; result: { changes: ListedChange[] } };
  undo_change: {
    args: { change_id: string; skip_changed?: boolean };
    result: Written;
  };
}
