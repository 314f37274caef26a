from __future__ import annotations

from typing import Literal

from anki.sync import SyncAuth, SyncOutput

from ..registry import Json, manages
from . import one_way
from .collection_file import CollectionFile
from .sync_account import Account

Direction = Literal["upload", "download"]


@manages("syncCollection")
def sync_collection(file: CollectionFile, account: Json, direction: Direction | None = None) -> Json:
    """Sync, and start on the media in the background.

    The `outcome` is "merged", "uploaded", "downloaded", "empty" (both sides are), or, with nothing
    synced, "conflict" (a direction is needed) or "would-erase" (the direction copies an empty side).
    """
    file.back_up_daily()
    col = file.open()
    with Account(**account).session(col) as auth:
        reply = col.sync_collection(auth, sync_media=True)
        col.models._clear_cache()
        col._load_scheduler()
        if reply.new_endpoint:
            auth.endpoint = reply.new_endpoint
        is_merged = reply.required == SyncOutput.NO_CHANGES
        report = (
            {"outcome": "merged", "backups": []} if is_merged else _sync_one_way(file, auth, reply, direction)
        )
        return {**report, "serverMessage": reply.server_message}


def _sync_one_way(file: CollectionFile, auth: SyncAuth, reply: SyncOutput, asked: Direction | None) -> Json:
    server_is_empty = reply.required == SyncOutput.FULL_UPLOAD
    only_way: Direction | None = None
    if server_is_empty:
        only_way = "upload"
    elif reply.required == SyncOutput.FULL_DOWNLOAD:
        only_way = "download"
    elif file.open().is_empty():
        return {"outcome": "empty", "backups": []}

    if asked and only_way and asked != only_way:
        return {"outcome": "would-erase", "backups": []}
    direction = asked or only_way
    if direction is None:
        return {"outcome": "conflict", "backups": []}
    backups = (
        one_way.upload(file, auth, server_is_empty) if direction == "upload" else one_way.download(file, auth)
    )
    # Last, since a backup closes the collection and would cut the media sync short.
    file.open().sync_media(auth)
    return {"outcome": f"{direction}ed", "backups": [str(path) for path in backups]}


@manages("oneWayLosses")
def one_way_losses(file: CollectionFile, account: Json) -> Json:
    with Account(**account).session(file.open()) as auth:
        return one_way.losses(file, auth)


@manages("mediaSyncStatus")
def media_sync_status(file: CollectionFile, account: Json) -> Json:
    """A failure of the background sync is raised here, once."""
    col = file.open()
    with Account(**account).session(col):
        status = col.media_sync_status()
    progress = (status.progress.added, status.progress.removed, status.progress.checked)
    return {"active": status.active, "progress": ", ".join(part for part in progress if part)}
