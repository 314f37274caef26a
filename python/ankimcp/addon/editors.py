"""Open note editors.

An editor saves its whole copy of a note shortly after each keystroke. So it must save before we write,
and its copy must have our change before it saves again.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from anki.collection import Collection
from anki.notes import Note
from aqt import mw

from ..errors import Unavailable
from ..lookup import find_note
from .main_thread import quietly

# Anki has two classes of editor, and other add-ons bring windows of their own.
Editor = Any


def open_editors() -> list[Editor]:
    found = (getattr(window, "editor", None) for window in mw.app.topLevelWidgets() if window.isVisible())
    return [editor for editor in found if editor and hasattr(editor, "call_after_note_saved") and editor.web]


def save_typing(then: Callable[[], object] = lambda: None) -> threading.Event:
    """Have every editor save what was typed. The event is set when all have, after `then` has run."""
    waiting = [editor for editor in open_editors() if _note(editor)]
    saved = threading.Event()

    def finish(editor: Editor = None) -> None:
        if editor:
            waiting.remove(editor)
        if not waiting:
            quietly(then)()
            saved.set()

    if not waiting:
        finish()
    for editor in list(waiting):
        editor.call_after_note_saved(lambda editor=editor: finish(editor), keepFocus=True)
    return saved


def editor_in_use() -> Editor | None:
    """The one that the user is typing in, or else one with a draft."""
    editors = open_editors()
    return max(editors, key=lambda each: (each.parentWindow.isActiveWindow(), each.addMode), default=None)


def _note(editor: Editor) -> Note | None:
    return getattr(editor, "note", None)


def _is_out_of_reach(editor: Editor) -> bool:
    """The experimental editor of Anki 26.09 keeps its copy in its page, and would save that over a change."""
    return bool(getattr(editor, "nid", None)) and not editor.addMode and editor.widget.isVisible()


class OpenNotes:
    """The saved notes that editors show, watched across one write."""

    def __init__(self) -> None:
        editors = open_editors()
        if any(_is_out_of_reach(editor) for editor in editors):
            raise Unavailable(
                "A note is open in Anki's experimental editor, which could lose this change. "
                "Ask the user to close that window, and try again."
            )
        self._shown = [(editor, note.id) for editor in editors if (note := _note(editor)) and note.id]
        self._before: list[Note | None] = []
        self._changed: list[Editor] = []
        # A note is gone or has other fields, which only its window can deal with.
        self.need_redraw = False

    def remember(self, col: Collection) -> None:
        self._before = [find_note(col, note_id) for _, note_id in self._shown]

    def pass_on_changes(self, col: Collection) -> None:
        """Runs within the write's operation, since an editor's save may be next in line."""
        for (editor, note_id), before in zip(self._shown, self._before):
            after = find_note(col, note_id)
            if not before or not after:
                self.need_redraw = True
            elif (before.items(), before.tags) != (after.items(), after.tags):
                self._changed.append(editor)
                self._update_copy(editor.note, before, after)

    def show_changes(self) -> None:
        for editor in self._changed:
            if editor.web:
                editor.call_after_note_saved(quietly(editor.loadNoteKeepingFocus), keepFocus=True)

    def _update_copy(self, copy: Note | None, before: Note, after: Note) -> None:
        if not copy or copy.id != after.id:
            return
        if before.keys() != after.keys():
            copy.load()
            self.need_redraw = True
            return
        # Only what we changed, since the user may have typed in another field meanwhile.
        for name, value in after.items():
            if value != before[name]:
                copy[name] = value
        if after.tags != before.tags:
            copy.tags = after.tags
