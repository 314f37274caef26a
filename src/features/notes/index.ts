export { collecting } from './draft';
export { comparable, KnownNotes } from './known-notes';
export { blankProblem, gapProblem, noCardProblem } from './note-checks';
export { NoteSender } from './note-sender.service';
export { NotesModule } from './notes.module';
export { PendingMedia } from './pending-media';
export { wholeNotes } from './whole-notes.kind';
