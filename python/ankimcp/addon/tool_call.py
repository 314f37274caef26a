from __future__ import annotations

from anki.collection import Collection, OpChanges

from ..errors import Unavailable, disk_fault
from ..lookup import database
from ..undo_step import UndoStep
from .redraw import everything


class ToolCall:
    """The host for the requests of one tool call. It makes one undo step of them, and notes what changed."""

    def __init__(self, call_id: object, col: Collection) -> None:
        self.id = call_id
        self._col = col
        self._step: UndoStep | None = None
        self._rows_written = 0
        self._changes: OpChanges | None = None

    def require_same(self, col: Collection) -> None:
        if col is not self._col:
            raise Unavailable("Anki's profile was closed in the middle of this call, so it stopped.")

    def take_changes(self) -> OpChanges | None:
        changes, self._changes = self._changes, None
        return changes

    def collection(self) -> Collection:
        return self._col

    def before_write(self) -> None:
        # What the user did in between must stay a step of its own.
        if not (self._step and self._step.is_latest()):
            self._step = UndoStep(self._col)
        self._rows_written = self._count_rows_written()

    def after_write(self) -> None:
        assert self._step, "before_write comes first"
        before, self._rows_written = self._rows_written, self._count_rows_written()
        changes = self._step.fold()
        if self._rows_written != before:
            self._changes = self._changes or OpChanges()
            # Without a step, Anki cannot say what changed.
            self._changes.MergeFrom(changes or everything())

    def explain(self, error: Exception) -> Unavailable | None:
        return disk_fault(error, self._col.path)

    def _count_rows_written(self) -> int:
        return int(database(self._col).scalar("select total_changes()"))
