"""A one-way sync replaces a whole collection. Anki checks nothing first and keeps no copy."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from anki.collection import Collection
from anki.sync import SyncAuth

from .collection_file import CollectionFile
from .lookup import database
from .registry import Json


def download(file: CollectionFile, auth: SyncAuth, media_usn: int) -> list[Path]:
    """Replace this collection with the server's. Returns the backups made."""
    backup = file.back_up("before-download")
    _transfer(file, auth, media_usn, upload=False)
    # Today's backup is of the collection that was just replaced.
    file.back_up("daily")
    return [backup]


def upload(file: CollectionFile, auth: SyncAuth, media_usn: int, server_is_empty: bool) -> list[Path]:
    """Replace the server's collection with this one. Returns the backups made."""
    backups = [file.back_up("before-upload")]
    if not server_is_empty:
        with _servers_copy(file, auth) as theirs:
            theirs.close()
            backups.append(file.backups.save(Path(theirs.path), "server"))
    _transfer(file, auth, media_usn, upload=True)
    return backups


def losses(file: CollectionFile, auth: SyncAuth) -> Json:
    """What each direction would discard."""
    ours = file.open()
    with _servers_copy(file, auth) as theirs:
        return {"download": _only_in(ours, theirs), "upload": _only_in(theirs, ours)}


def _transfer(file: CollectionFile, auth: SyncAuth, media_usn: int, upload: bool) -> None:
    col = file.open()
    col.close_for_full_sync()
    try:
        col.full_upload_or_download(auth=auth, server_usn=media_usn, upload=upload)
    finally:
        col.reopen(after_full_sync=True)


@contextmanager
def _servers_copy(file: CollectionFile, auth: SyncAuth) -> Iterator[Collection]:
    # Beside the collection, since the system's temporary folder may be small or shared.
    folder = Path(f"{file.path}.ankimcp-scratch")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        with closing(Collection(str(folder / "server.anki2"))) as copy:
            copy.close_for_full_sync()
            copy.full_upload_or_download(auth=auth, server_usn=None, upload=False)
            copy.reopen(after_full_sync=True)
            yield copy
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _only_in(loser: Collection, winner: Collection) -> Json:
    lost, kept = _times(loser, "notes"), _times(winner, "notes")
    reviews = "select id from revlog where ease > 0"
    kept_types = _times(winner, "notetypes")
    return {
        "notes": len(lost.keys() - kept.keys()),
        "edits": sum(1 for note_id, time in lost.items() if time > kept.get(note_id, time)),
        "reviews": len(set(database(loser).list(reviews)) - set(database(winner).list(reviews))),
        "noteTypes": sum(
            1 for each, time in _times(loser, "notetypes").items() if time > kept_types.get(each, 0)
        ),
    }


def _times(col: Collection, table: str) -> dict[int, int]:
    """When each row was last changed, by id."""
    column = "mod" if table == "notes" else "mtime_secs"
    return {row[0]: row[1] for row in database(col).all(f"select id, {column} from {table}")}
