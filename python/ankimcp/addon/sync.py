"""Anki's own sync, without its message boxes. A one-way sync is left to the user."""

from __future__ import annotations

from anki.collection import Collection
from anki.errors import NetworkError, SyncError, SyncErrorKind
from anki.sync import SyncAuth, SyncOutput
from aqt import gui_hooks, mw

from ..errors import ActionError
from ..registry import Json, manages
from .desktop import Desktop
from .redraw import everything


@manages("sync")
def sync(desktop: Desktop) -> Json:
    auth, with_media = desktop.on_screen(_begin)
    try:
        reply = desktop.operate(lambda col: _sync(col, auth, with_media), intrudes=True)
    except Exception as error:
        is_refused = isinstance(error, SyncError) and error.kind == SyncErrorKind.AUTH
        desktop.afterwards(lambda: _finish(None, log_out=is_refused), everything())
        # Anki's own texts are translated, so the server could not tell them apart.
        if is_refused:
            raise ActionError("the email or password was incorrect") from error
        if isinstance(error, NetworkError):
            raise ActionError("a network error occurred") from error
        raise
    desktop.afterwards(lambda: _finish(reply), everything())
    if reply.required != SyncOutput.NO_CHANGES:
        raise ActionError(f"sync status {reply.required} not one of those that merge")
    return {"outcome": "merged", "backups": [], "serverMessage": reply.server_message}


def _begin() -> tuple[SyncAuth, bool]:
    auth = mw.pm.sync_auth()
    if not auth:
        raise ActionError("sync: auth not configured")
    gui_hooks.sync_will_start()
    return auth, mw.pm.media_syncing_enabled()


def _sync(col: Collection, auth: SyncAuth, with_media: bool) -> SyncOutput:
    try:
        return col.sync_collection(auth, with_media)
    finally:
        col.models._clear_cache()
        col._load_scheduler()


def _finish(reply: SyncOutput | None, log_out: bool = False) -> None:
    if log_out:
        # So that Anki's Sync button asks for the password.
        mw.pm.clear_sync_auth()
    if reply:
        mw.pm.set_host_number(reply.host_number)
        if reply.new_endpoint:
            mw.pm.set_current_sync_url(reply.new_endpoint)
        if reply.required == SyncOutput.NO_CHANGES:
            mw.media_syncer.start_monitoring()
    gui_hooks.sync_did_finish()
    mw.toolbar.redraw()
    mw.flags.require_refresh()
