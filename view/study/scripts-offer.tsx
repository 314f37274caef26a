import type { VNode } from 'preact';
import type { Scripts } from '../../src/features/views/protocol';
import type { Controller } from './controller';
import { Button } from '../parts/buttons';

export function ScriptsOffer({ view, scripts }: { view: Controller; scripts: Scripts }): VNode {
  return (
    <div class="offer" role="group" aria-label="Scripts">
      <p>
        The scripts of “<bdi>{scripts.noteType}</bdi>” are its author’s programs and could send what is on its
        cards to the internet, so turn them on only if you trust the deck.
      </p>
      <Button onPress={() => view.toggleMenu('scripts')}>Not now</Button>
      <Button class="primary" onPress={() => view.allowScripts(true)}>
        Turn on
      </Button>
    </div>
  );
}
