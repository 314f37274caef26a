import type { VNode } from 'preact';
import { go } from '../app/address';
import { inOwnTab } from '../app/appearance';
import { call } from '../app/client';
import { currentSource, may, overview } from '../app/collections';
import { inPlainWords } from '../app/plain-words';
import { useWork } from '../app/work';
import { Button, Choice } from '../parts/buttons';
import { FileChoice } from '../parts/files';
import { Failure } from '../parts/forms';
import { sittings } from '../study/controller';
import { SAMPLE_CARDS } from './samples';

/** In the place of the decks, while there are no cards anywhere. */
export function Welcome(): VNode {
  const work = useWork();
  const addSamples = async (): Promise<void> => {
    await call('add_cards', { source: 'store', cards: SAMPLE_CARDS });
    sittings.study({ source: 'store' });
  };
  return (
    <section class="page welcome">
      <h1>Welcome to ankimcp</h1>
      <p class="quiet">
        Flashcards that come back just before you would forget them. How would you like to start?
      </p>
      {may('store', 'add_cards') && (
        <Choice
          icon="play"
          title="Try the sample cards"
          disabled={work.busy.value}
          onPress={() => work.run(addSamples)}
        >
          A few cards that show how studying works
        </Choice>
      )}
      <Failure problem={work.problem.value} />
      <Choice icon="edit" title="Type a card" onPress={() => go('/add')}>
        A question and its answer
      </Choice>
      {may(currentSource(), 'import_notes') && <FileChoice />}
      {inOwnTab && (
        <Choice icon="explain" title="Connect an assistant" onPress={() => go('/connect')}>
          Have Claude or another assistant write your cards and quiz you
        </Choice>
      )}
      <AnkiAbsence />
    </section>
  );
}

/** One quiet line, which opens for whoever does use Anki. */
function AnkiAbsence(): VNode | null {
  const absence = overview.value?.ankiAbsence;
  if (!absence) return null;
  return (
    <details class="aside">
      <summary>Using Anki? It is not connected.</summary>
      <p>{inPlainWords(absence)}</p>
    </details>
  );
}

/** What stands under the decks. */
export function Asides(): VNode {
  return (
    <div class="asides">
      <AnkiAbsence />
      {inOwnTab && (
        <Button class="link" onPress={() => go('/connect')}>
          Connect an assistant
        </Button>
      )}
    </div>
  );
}
