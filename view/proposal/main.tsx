import { render } from 'preact';
import { Approval } from './approval';
import { Screen } from './screen';

const container = document.body.appendChild(document.createElement('div'));
const view = new Approval(draw);

function draw(): void {
  document.documentElement.dataset.theme = view.appearance.dark ? 'dark' : 'light';
  render(<Screen view={view} />, container);
}

draw();
view.start();
