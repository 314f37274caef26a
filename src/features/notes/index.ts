export { deletedWithCards, wholeCards } from './deleted/whole-cards.kind';
export { collecting } from './draft';
export { comparable, KnownNotes } from './known-notes';
export { blankProblem, gapProblem, noCardProblem } from './note-checks';
export { NoteSender } from './note-sender.service';
export { NotesModule } from './notes.module';
export { PendingMedia } from './pending-media';
export { cardsByNote } from './retyping/type-of-notes.kind';
export { wholeNotes } from './whole-notes.kind';
