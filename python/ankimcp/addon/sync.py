"""Anki's own sync, without its message boxes. A one-way sync is left to the user."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from anki.collection import Collection
from anki.errors import NetworkError, SyncError, SyncErrorKind
from anki.sync import SyncAuth, SyncOutput, SyncStatus
from aqt import gui_hooks, mw

from ..errors import ActionError
from ..lookup import database
from ..registry import Json, manages
from .desktop import Desktop
from .redraw import everything

STATUS_TIMEOUT_SECONDS = 10
SERVER_STATES = {
    SyncStatus.NO_CHANGES: "unchanged",
    SyncStatus.NORMAL_SYNC: "changed",
    SyncStatus.FULL_SYNC: "one-way",
}


def is_logged_in() -> bool:
    """It goes with every reply, so that a profile that does not sync is never asked about its server."""
    return bool((mw.pm.profile or {}).get("syncKey"))


@manages("syncStatus")
def sync_status(desktop: Desktop) -> Json | None:
    """Whether the server has changed since the last sync. Asking leaves Undo and the windows alone."""
    auth, is_automatic = desktop.on_screen(lambda: (mw.pm.sync_auth(), mw.can_auto_sync()), intrudes=False)
    if not auth:
        return None
    auth.io_timeout_secs = STATUS_TIMEOUT_SECONDS
    [(synced, modified, schema)] = desktop.operate(
        lambda col: database(col).all("select ls, mod, scm from col")
    )
    try:
        with _in_english():
            server = _server_state(auth, synced, schema)
            # An upload gives the server a time that may be a moment after the one noted as the last sync.
            if server != "unchanged" and modified != synced:
                server = _server_state(auth, modified, schema)
    except (ActionError, SyncError):
        raise
    except Exception:
        # A sync finds out too, at a higher price.
        print(traceback.format_exc())
        server = "unknown"
    if server == "one-way":
        raise _one_way(SyncOutput.FULL_SYNC)
    return {"server": server, "isAutomatic": is_automatic, "isLoggedIn": True}


def _server_state(auth: SyncAuth, modified: int, schema: int) -> str:
    """How the server stands to a collection with these times.

    Anki does not ask the server for a collection with changes of its own, and otherwise repeats the
    last answer for five minutes. So an empty one stands in for it.
    """
    with TemporaryDirectory() as folder, closing(Collection(f"{folder}/stand-in.anki2")) as stand_in:
        database(stand_in).execute("update col set ls = ?, mod = ?, scm = ?", modified, modified, schema)
        return SERVER_STATES[stand_in.sync_status(auth).required]


@manages("sync")
def sync(desktop: Desktop) -> Json:
    auth, with_media = desktop.on_screen(_begin)
    with _in_english():
        try:
            reply = desktop.operate(lambda col: _sync(col, auth, with_media), intrudes=True)
        except Exception as error:
            log_out = _is_refused(error)
            desktop.afterwards(lambda: _finish(None, log_out), everything())
            raise
    desktop.afterwards(lambda: _finish(reply), everything())
    if reply.required != SyncOutput.NO_CHANGES:
        raise _one_way(reply.required)
    return {"outcome": "merged", "backups": [], "serverMessage": reply.server_message}


@contextmanager
def _in_english() -> Iterator[None]:
    """Anki's own texts are translated, so the server could not tell them apart."""
    try:
        yield
    except NetworkError as error:
        raise ActionError("a network error occurred") from error
    except SyncError as error:
        if _is_refused(error):
            raise ActionError("the email or password was incorrect") from error
        raise


def _is_refused(error: Exception) -> bool:
    return isinstance(error, SyncError) and error.kind == SyncErrorKind.AUTH


def _one_way(required: int) -> ActionError:
    return ActionError(f"sync status {required} not one of those that merge")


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
