export { UndoModule } from './undo.module';
export { UndoService } from './undo.service';
