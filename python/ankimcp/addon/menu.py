"""The one entry in Anki's Tools menu."""

from __future__ import annotations

from contextlib import suppress

from aqt import mw

from .state_file import USER_FILES

PAUSED_MARKER = USER_FILES / "paused"


class Switch:
    """Shows whether assistants are let in, and pauses them. A pause outlasts a restart."""

    def __init__(self) -> None:
        self.is_paused = PAUSED_MARKER.exists()
        self._entry = mw.form.menuTools.addAction(self._label())
        self._entry.triggered.connect(self._toggle)

    def _toggle(self) -> None:
        self.is_paused = not self.is_paused
        self._entry.setText(self._label())
        with suppress(OSError):
            if self.is_paused:
                PAUSED_MARKER.touch()
            else:
                PAUSED_MARKER.unlink()

    def _label(self) -> str:
        return "ankimcp is paused: Resume" if self.is_paused else "ankimcp is on: Pause"


def add_notice(text: str) -> None:
    mw.form.menuTools.addAction(text).setEnabled(False)
