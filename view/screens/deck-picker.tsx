import type { VNode } from 'preact';
import type { Controller } from '../controller';
import type { PageProps } from '../home/page';
import { titleOf } from '../record';
import { Button, Counts } from './parts';
import { SearchForm } from './search-form';

export function DeckPicker({ view, overview: { decks, problems } }: PageProps): VNode {
  const hasAnki = decks.some(({ scope }) => scope.source === 'anki');

  return (
    <>
      <header>
        <h1>Choose a deck</h1>
        <Button class="tool" onPress={() => view.chooseDeck()}>
          Refresh
        </Button>
      </header>
      <section class="panel decks">
        {decks.map(({ scope, remaining }) => {
          const levels = hasAnki || scope.deck_name ? titleOf(scope).split('::') : ['All cards'];
          return (
            <Button key={JSON.stringify(scope)} title={titleOf(scope)} onPress={() => view.study(scope)}>
              <span class={scope.deck_name ? 'name' : 'name whole'} style={{ '--depth': levels.length - 1 }}>
                <bdi>{levels.at(-1)}</bdi>
              </span>
              <Counts remaining={remaining} />
            </Button>
          );
        })}
        {problems.map((problem) => (
          <p key={problem} class="quiet">
            {problem}
          </p>
        ))}
        {decks.length + problems.length === 0 && <p class="quiet">There are no cards yet.</p>}
      </section>
      <SearchForm view={view} decks={decks} />
    </>
  );
}

export function TokenForm({ view }: { view: Controller }): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    view.signIn(new FormData(event.target as HTMLFormElement).get('token') as string);
  };
  return (
    <form class="panel centred" onSubmit={submit}>
      <h1>This server is locked</h1>
      <label class="quiet" for="token">
        Enter the value of MCP_AUTH_TOKEN. It is kept until you close this tab.
      </label>
      <input
        pattern="[ -~]+"
        title="ASCII characters only"
        id="token"
        name="token"
        type="password"
        autocomplete="current-password"
        required
        autofocus
      />
      <button class="primary">Unlock</button>
    </form>
  );
}
