"""Whether Anki can take a request now."""

from __future__ import annotations

from aqt import gui_hooks, mw
from aqt.progress import ProgressDialog

from ..errors import Unavailable


class Busy(Unavailable):
    """An obstacle that passes by itself, so it is worth a wait."""


class Readiness:
    def __init__(self) -> None:
        self._is_syncing = False
        gui_hooks.sync_will_start.append(lambda: setattr(self, "_is_syncing", True))
        gui_hooks.sync_did_finish.append(lambda: setattr(self, "_is_syncing", False))

    def check(self, intrudes: bool) -> None:
        """On the main thread. `intrudes` is for a request that changes the collection or the screen."""
        if mw.state == "startup":
            raise Busy("Anki is still starting. Try again in a moment.")
        if not mw.col:
            raise Unavailable("No profile is open in Anki. Open one, and try again.")
        if not mw.isEnabled():
            raise Unavailable("Anki is closing this profile. Try again when one is open.")
        if mw.progress.busy() or not mw.col.db:
            work = "syncing" if self._is_syncing else "busy with work of its own"
            raise Busy(f"Anki is {work}. Try again when it has finished.")
        # A dialog such as Fields or Options would save its own, older copy over a change.
        dialog = mw.app.activeModalWidget()
        if intrudes and dialog and not isinstance(dialog, ProgressDialog):
            title = dialog.windowTitle() or "Anki"
            raise Unavailable(
                f'Anki is showing the dialog "{title}". Ask the user to close it, and try again.'
            )
        if not mw.col.v3_scheduler():
            raise Unavailable("This profile uses an old scheduler. Accept the update in Anki's deck list.")
