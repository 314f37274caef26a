import type { VNode } from 'preact';
import { currentSource } from '../app/collections';
import { kept } from '../app/kept';
import { Button } from '../parts/buttons';
import { SearchBox, SourceChoice } from '../parts/forms';
import { sittings } from '../study/controller';

const text = kept('search to study', '');

/** Starts a sitting on the cards that match a search: those that are due, or all of them as practice. */
export function SearchForm(): VNode {
  const start = (practice: boolean): void =>
    sittings.study({ source: currentSource(), query: text.value.trim() || undefined, practice });
  return (
    <div class="search" role="search">
      <SearchBox value={text.value} onChange={(typed) => (text.value = typed)} onEnter={() => start(false)} />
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
