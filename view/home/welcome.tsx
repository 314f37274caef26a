import type { VNode } from 'preact';
import { Button } from '../screens/parts';
import { inOwnTab } from './navigation';
import type { PageProps } from './page';
import { Choice, FileChoice } from './parts';
import { SAMPLE_CARDS } from './samples';
import { callTool, Failure, useWork } from './work';

/** In the place of the decks, while there are no cards anywhere. */
export function Welcome({ view, overview, go, takeFile }: PageProps): VNode {
  const work = useWork();
  const addSamples = (): void =>
    work.run(async () => {
      await callTool(view.host, 'add_cards', { cards: SAMPLE_CARDS });
      view.study({ source: 'store' });
    });

  return (
    <section class="page welcome">
      <h1>Welcome to ankimcp</h1>
      <p class="quiet">
        Flashcards that come back just before you would forget them. How would you like to start?
      </p>
      <Choice icon="M8 5l11 7-11 7z" title="Try the sample cards" disabled={work.busy} onPress={addSamples}>
        A few cards that show how studying works
      </Choice>
      <Failure of={work} />
      <Choice icon="M4 20l1-4L16 5l3 3L8 19zM14 7l3 3" title="Type a card" onPress={() => go('add')}>
        A question and its answer
      </Choice>
      <FileChoice onFile={takeFile} />
      {inOwnTab() && (
        <Choice
          icon="M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5"
          title="Connect an assistant"
          onPress={() => go('connect')}
        >
          Have Claude or another assistant write your cards and quiz you
        </Choice>
      )}
      <AnkiAbsence overview={overview} />
    </section>
  );
}

/** One quiet line, which opens for whoever does use Anki. */
function AnkiAbsence({ overview: { ankiAbsence } }: Pick<PageProps, 'overview'>): VNode | null {
  if (!ankiAbsence) return null;
  return (
    <details class="aside">
      <summary>Using Anki? It is not connected.</summary>
      <p>{ankiAbsence}</p>
    </details>
  );
}

/** What stands under the decks. */
export function Asides({ overview, go }: Pick<PageProps, 'overview' | 'go'>): VNode {
  return (
    <div class="asides">
      <AnkiAbsence overview={overview} />
      {inOwnTab() && (
        <Button class="link" onPress={() => go('connect')}>
          Connect an assistant
        </Button>
      )}
    </div>
  );
}
