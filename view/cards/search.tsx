import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Source } from '../../src/features/views/protocol';
import { setSearch } from '../app/address';
import { ask } from '../app/client';
import { deckNames, revision } from '../app/collections';
import { deckTitle } from '../app/words';
import { useLoaded } from '../app/work';
import { Tool } from '../parts/buttons';
import { SearchBox, Select, TextBox } from '../parts/forms';
import { type Filters, STATES } from './filters';

/** A browser's list of suggestions gets slow beyond this. */
const MAX_SUGGESTIONS = 50;

interface Props {
  source: Source;
  filters: Filters;
}

/** Anki's search, and filters for those who do not know it. Both are in the address. */
export function Search({ source, filters }: Props): VNode {
  const { q = '', deck, tag, state } = filters;
  const inUse = [deck, tag, state].filter(Boolean).length;
  const isOpen = useSignal(inUse > 0);
  return (
    <div class="card-search" role="search">
      <SearchBox value={q} onChange={(text) => setSearch({ q: text })} />
      <Tool
        icon="filter"
        label={inUse > 0 ? `Filters (${inUse})` : 'Filters'}
        expanded={isOpen.value}
        onPress={() => (isOpen.value = !isOpen.value)}
      />
      {isOpen.value && <FilterForm source={source} filters={filters} />}
    </div>
  );
}

function FilterForm({ source, filters: { deck = '', tag = '', state = '' } }: Props): VNode {
  const tags = useLoaded(() => ask('tags', { source }), [source, revision.value]).value?.tags ?? [];
  const choose = (name: keyof Filters) => (value: string) => setSearch({ [name]: value }, { replace: false });
  // A deck that has gone since still narrows the list, so it must still show.
  const decks = [...new Set([...deckNames(source), deck].filter(Boolean))];
  return (
    <div class="choices">
      <Select
        label="Deck"
        value={deck}
        onChange={choose('deck')}
        options={[['', 'Any'], ...decks.map((name) => [name, deckTitle(name)] as const)]}
      />
      <Select
        label="State"
        value={state}
        onChange={choose('state')}
        options={[['', 'Any'], ...Object.entries(STATES).map(([key, { name }]) => [key, name] as const)]}
      />
      <TextBox
        label="Tag"
        placeholder="Any"
        value={tag}
        suggestions={tags
          .filter((each) => each.toLowerCase().includes(tag.toLowerCase()))
          .slice(0, MAX_SUGGESTIONS)}
        onChange={(value) => setSearch({ tag: value.trim() })}
      />
    </div>
  );
}
