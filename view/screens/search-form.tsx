import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DeckChoice, Source } from '../../src/features/views/protocol';
import type { Controller } from '../controller';
import { Button } from './parts';

const PLACES: Record<Source, { name: string; hint: string }> = {
  anki: { name: 'Anki', hint: 'Search, such as tag:verbs' },
  store: { name: 'Built-in store', hint: 'Words on the cards' },
};

/** Starts a sitting on the cards that match a search: those that are due, or all of them as practice. */
export function SearchForm({ view, decks }: { view: Controller; decks: DeckChoice[] }): VNode | null {
  const sources = [...new Set(decks.map(({ scope }) => scope.source))];
  const [source = sources[0], setSource] = useState<Source>();
  const [text, setText] = useState('');
  if (!source) return null;

  const start = (practice: boolean): void =>
    view.study({ source, [source === 'anki' ? 'query' : 'q']: text.trim() || undefined, practice });
  // A chat's sandbox lets no form be submitted, so Enter is handled here.
  return (
    <div class="search" role="search">
      <input
        type="search"
        dir="auto"
        aria-label="Search"
        placeholder={PLACES[source].hint}
        autocapitalize="off"
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && start(false)}
      />
      {sources.length > 1 && (
        <select aria-label="Place" onChange={({ currentTarget }) => setSource(currentTarget.value as Source)}>
          {sources.map((each) => (
            <option key={each} value={each}>
              {PLACES[each].name}
            </option>
          ))}
        </select>
      )}
      <Button title="The matches that are due" onPress={() => start(false)}>
        Study
      </Button>
      <Button title="Every match, with no rating recorded" onPress={() => start(true)}>
        Practise
      </Button>
    </div>
  );
}
