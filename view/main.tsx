import { render } from 'preact';
import { messageOf } from '../src/errors';
import { address, arrive } from './app/address';
import { inOwnTab } from './app/appearance';
import { connect } from './app/client';
import { startKeeping } from './app/kept';
import { failure, tell } from './app/messages';
import { inPlainWords } from './app/plain-words';
import { whileWaiting } from './app/work';
import { BrowserHost } from './hosts/browser-host';
import { ChatHost } from './hosts/chat-host';
import type { Host } from './hosts/host';
import { Main } from './parts/frame';
import { Shell } from './shell/shell';
import { sittings } from './study/controller';

const host: Host = inOwnTab ? new BrowserHost() : new ChatHost();
const container = document.body.appendChild(document.createElement('div'));

async function start(): Promise<void> {
  const opening = await host.start(arrive);
  startKeeping(opening.kept, (state) => host.keep(state));
  // In a chat, a reload goes on from where the user was.
  const isFresh = inOwnTab || !opening.kept;
  if (isFresh) arrive(opening.address ?? address.peek());
  if (isFresh && opening.scope) sittings.study(opening.scope);
  render(<Shell />, container);
  if (opening.problem) tell(inPlainWords(opening.problem));
}

document.documentElement.classList.toggle('own-tab', inOwnTab);
connect(host);
render(
  <Main>
    <p class="panel centred">Loading…</p>
  </Main>,
  container,
);
whileWaiting(start).catch((error: unknown) => (failure.value = { message: messageOf(error) }));
