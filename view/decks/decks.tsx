import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Source } from '../../src/features/views/protocol';
import { may, overview, revision, sources } from '../app/collections';
import { kept } from '../app/kept';
import { inPlainWords } from '../app/plain-words';
import { Button } from '../parts/buttons';
import { Counts } from '../parts/counts';
import { Heading } from '../parts/frame';
import { Icon } from '../parts/icon';
import { sittings } from '../study/controller';
import { titleOf } from '../study/record';
import { DeckSheet } from './deck-sheet';
import { SearchForm } from './search-form';
import { type DeckRow, rowsOf } from './tree';
import { Asides, Welcome } from './welcome';

const unfolded = kept<Record<string, boolean>>('unfolded decks', {});

export function Decks(): VNode {
  const { decks = [], problems = [] } = overview.value ?? {};
  const chosen = useSignal<{ source: Source; name: string }>();
  if (decks.length + problems.length === 0 && sources().some((source) => may(source, 'addNote')))
    return <Welcome />;

  return (
    <>
      <Heading title="Decks">
        <Button class="link" onPress={() => void revision.value++}>
          Refresh
        </Button>
      </Heading>
      <section class="panel decks">
        {problems.map((problem) => (
          <p key={problem} class="quiet">
            {inPlainWords(problem)}
          </p>
        ))}
        <ul>
          {rowsOf(decks, unfolded.value).map((row) => (
            <Row
              key={row.key}
              row={row}
              onMore={(name) => (chosen.value = { source: row.scope.source, name })}
            />
          ))}
        </ul>
        {decks.length + problems.length === 0 && <p class="quiet">There are no cards yet.</p>}
      </section>
      {decks.length > 0 && <SearchForm />}
      <Asides />
      {chosen.value && <DeckSheet {...chosen.value} onClose={() => (chosen.value = undefined)} />}
    </>
  );
}

function Row({ row, onMore }: { row: DeckRow; onMore: (name: string) => void }): VNode {
  const { scope, remaining, depth, isOpen, key } = row;
  const { deck_name: deck } = scope;
  const name = deck?.split('::').at(-1) ?? (sources().includes('anki') ? titleOf(scope) : 'All cards');
  const fold = (): void => void (unfolded.value = { ...unfolded.value, [key]: !isOpen });
  return (
    <li class={deck ? undefined : 'whole'} style={{ '--depth': depth }}>
      {isOpen === undefined ? (
        <span class="fold" />
      ) : (
        <Button class="fold" aria-label={`Subdecks of ${name}`} expanded={isOpen} onPress={fold}>
          <Icon name="open" />
        </Button>
      )}
      <Button class="deck" title={titleOf(scope)} onPress={() => sittings.study(scope)}>
        <bdi class="name">{name}</bdi> <Counts remaining={remaining} />
      </Button>
      {deck ? (
        <Button class="more" aria-label={`Options of ${name}`} onPress={() => onMore(deck)}>
          <Icon name="more" />
        </Button>
      ) : (
        <span class="more" />
      )}
    </li>
  );
}
