import type { VNode } from 'preact';
import type { Scripts } from '../../src/features/views/protocol';
import { kept } from '../app/kept';
import { Button } from '../parts/buttons';
import type { Controller } from './controller';
import type { Turn } from './record';

/** The fingerprints of the scripts that the user does without. */
const declined = kept<string[]>('declined scripts', []);

/** Until the user has declined them, and whenever the side is blank without them. */
export function remindsOfScripts({ question, answer, sources }: Turn): boolean {
  if (!question.scripts || sources) return false;
  return !declined.value.includes(question.scripts.fingerprint) || !(answer ?? question).side.text;
}

/** Above the card: first that its scripts are off, and then what turning them on risks. */
export function ScriptsOffer({ view, scripts }: { view: Controller; scripts: Scripts }): VNode {
  const { fingerprint } = scripts;
  const isDeclined = declined.value.includes(fingerprint);
  const decline = (): void => {
    if (!isDeclined) declined.value = [...declined.value, fingerprint];
    if (view.menu === 'scripts') view.toggleMenu('scripts');
  };
  if (view.menu !== 'scripts') {
    return (
      <div class="offer" role="group" aria-label="Scripts">
        <p>This card’s scripts are off, so parts of it may be blank or not respond.</p>
        {!isDeclined && <Button onPress={decline}>Not now</Button>}
        <Button key="focused" onPress={() => view.toggleMenu('scripts')}>
          Run scripts
        </Button>
      </div>
    );
  }
  return (
    <div class="offer" role="group" aria-label="Scripts">
      <p role="alert">
        The scripts of “<bdi>{scripts.noteType}</bdi>” are its author’s programs and could send what is on its
        cards to the internet, so turn them on only if you trust the deck.
      </p>
      {/* It takes over the focus, so that a key held down turns nothing on. */}
      <Button key="focused" onPress={decline}>
        Not now
      </Button>
      <Button class="primary" onPress={() => view.allowScripts(true)}>
        Turn on
      </Button>
    </div>
  );
}
