from __future__ import annotations

from anki.collection import Collection, OpChanges, UndoStatus
from anki.errors import InvalidInput


class UndoStep:
    """Folds the operations from now on into one step of Anki's undo, which is named after the first.

    An entry of our own would give it a better name, but would also stay there when nothing changes.
    """

    def __init__(self, col: Collection) -> None:
        self._col = col
        self._first: int | None = None
        self._seen = self._status()

    def is_latest(self) -> bool:
        """Whether nobody has done or undone anything since the last `fold`."""
        return bool(self._status() == self._seen)

    def fold(self) -> OpChanges | None:
        """Say what the step has changed, if it exists. Anki keeps 30 steps, so fold before that many."""
        # An operation that changes nothing uses up a number too, so the first has to be searched for.
        since = range(self._seen.last_step + 1, self._status().last_step + 1)
        changes = None
        for number in [self._first, *since] if self._first else since:
            try:
                changes = self._col.merge_undo_entries(number)
            except InvalidInput:
                continue
            self._first = number
            break
        self._seen = self._status()
        return changes

    def _status(self) -> UndoStatus:
        # The public form hides the number while there is nothing to undo.
        return self._col._backend.get_undo_status()
