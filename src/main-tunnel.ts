import { main } from './commands/program';

void main('tunnel');
