import { render } from 'preact';
import { approval } from './approval';
import { Screen } from './screen';

approval.start();
render(<Screen />, document.body.appendChild(document.createElement('div')));
