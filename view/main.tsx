import { render } from 'preact';
import { Controller } from './controller';
import { BrowserHost } from './hosts/browser-host';
import { ChatHost } from './hosts/chat-host';
import { Root } from './screens/root';

const inOwnTab = window.parent === window && location.pathname.endsWith('/study');
const container = document.body.appendChild(document.createElement('div'));
const view = new Controller(inOwnTab ? new BrowserHost() : new ChatHost(), draw);

function draw(): void {
  document.documentElement.dataset.theme = view.appearance.dark ? 'dark' : 'light';
  render(<Root view={view} />, container);
}

document.documentElement.classList.toggle('own-tab', inOwnTab);
draw();
view.start();
