"""A one-way sync replaces a whole collection. Anki checks nothing first and keeps no copy."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection
from anki.sync import SyncAuth

from ..lookup import database
from ..registry import Json
from .collection_file import CollectionFile


def download(file: CollectionFile, auth: SyncAuth) -> list[Path]:
    """Replace this collection with the server's. Returns the backups made."""
    backup = file.back_up("before-download")
    _transfer(file, auth, upload=False)
    # Today's backup is of the collection that was just replaced.
    file.back_up("daily")
    return [backup]


def upload(file: CollectionFile, auth: SyncAuth, server_is_empty: bool) -> list[Path]:
    """Replace the server's collection with this one. Returns the backups made."""
    backups = [file.back_up("before-upload")]
    if not server_is_empty:
        with _servers_copy(file, auth) as theirs:
            theirs.close()
            backups.append(file.backups.save(Path(theirs.path), "server"))
    _transfer(file, auth, upload=True)
    return backups


def losses(file: CollectionFile, auth: SyncAuth) -> Json:
    """What each direction would discard."""
    ours = file.open()
    with _servers_copy(file, auth) as theirs:
        return {"download": _only_in(ours, theirs), "upload": _only_in(theirs, ours)}


def _transfer(file: CollectionFile, auth: SyncAuth, upload: bool) -> None:
    col = file.open()
    col.close_for_full_sync()
    try:
        col.full_upload_or_download(auth=auth, server_usn=None, upload=upload)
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
    lost, kept = _notes(loser), _notes(winner)
    shared = [(note, kept[note_id]) for note_id, note in lost.items() if note_id in kept]
    reviews = "select id from revlog where ease > 0"
    lost_types, kept_types = _note_type_times(loser), _note_type_times(winner)
    return {
        "notes": len(lost) - len(shared),
        "edits": sum(
            note.content != other.content and note.modified >= other.modified for note, other in shared
        ),
        "reviews": len(set(database(loser).list(reviews)) - set(database(winner).list(reviews))),
        "noteTypes": sum(modified > kept_types.get(each, -1) for each, modified in lost_types.items()),
    }


class _Note(NamedTuple):
    modified: int
    content: int


def _notes(col: Collection) -> dict[int, _Note]:
    # Without the empty fields at its end, so that a new field does not make every note an edited one.
    rows = database(col).all("select id, mod, rtrim(flds, char(31)) || tags from notes")
    return {note_id: _Note(modified, hash(text)) for note_id, modified, text in rows}


def _note_type_times(col: Collection) -> dict[int, int]:
    return {row[0]: row[1] for row in database(col).all("select id, mtime_secs from notetypes")}
