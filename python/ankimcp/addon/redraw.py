"""Telling Anki's windows what has changed: once for a tool call, after its reply has left."""

from __future__ import annotations

from anki.collection import OpChanges
from aqt import mw
from aqt.operations import on_op_finished
from aqt.qt import QTimer

from .editors import editor_in_use, save_typing
from .main_thread import quietly

# Long enough for the reads that follow a write, which would otherwise wait for the drawing.
AFTER_CALL_MS = 100
# For a call whose end is never announced.
AFTER_SILENCE_MS = 3000


def everything() -> OpChanges:
    changes = OpChanges()
    for field in changes.DESCRIPTOR.fields:
        setattr(changes, field.name, True)
    return changes


class Redraw:
    """All of it runs on the main thread."""

    def __init__(self) -> None:
        self._changes: OpChanges | None = None
        self._is_due = False
        self._timer = QTimer(mw)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(quietly(self._when_free))

    def add(self, changes: OpChanges) -> None:
        self._changes = self._changes or OpChanges()
        self._changes.MergeFrom(changes)
        if not self._is_due:
            self._timer.start(AFTER_SILENCE_MS)

    def soon(self) -> None:
        if self._changes and not self._is_due:
            self._is_due = True
            self._timer.start(AFTER_CALL_MS)

    def now(self, editors_too: bool = False) -> None:
        changes, self._changes, self._is_due = self._changes, None, False
        self._timer.stop()
        if changes and mw.col and mw.col.db:
            # An editor takes itself to be up to date with its own operation, and so keeps its cursor.
            spared = None if editors_too or changes.notetype else editor_in_use()
            on_op_finished(mw, changes, spared)

    def _when_free(self) -> None:
        if mw.progress.busy():
            self._timer.start(AFTER_CALL_MS)
        else:
            self._is_due = False
            save_typing(then=self.now)
