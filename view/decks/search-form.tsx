import type { VNode } from 'preact';
import { currentSource } from '../app/collections';
import { kept } from '../app/kept';
import { Button } from '../parts/buttons';
import { SourceChoice } from '../parts/forms';
import { sittings } from '../study/controller';

const text = kept('search to study', '');

/** Starts a sitting on the cards that match a search: those that are due, or all of them as practice. */
export function SearchForm(): VNode {
  const start = (practice: boolean): void =>
    sittings.study({ source: currentSource(), query: text.value.trim() || undefined, practice });
  // A chat's sandbox lets no form be submitted, so Enter is handled here.
  return (
    <div class="search" role="search">
      <input
        type="search"
        dir="auto"
        aria-label="Search"
        placeholder="Words, or tag:verbs"
        autocapitalize="off"
        value={text.value}
        onInput={({ currentTarget }) => (text.value = currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && start(false)}
      />
      <SourceChoice />
      <Button title="The matches that are due" onPress={() => start(false)}>
        Study
      </Button>
      <Button title="Every match, with no rating recorded" onPress={() => start(true)}>
        Practise
      </Button>
    </div>
  );
}
