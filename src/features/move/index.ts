export { MoveModule } from './move.module';
