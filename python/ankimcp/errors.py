from __future__ import annotations

from anki.errors import BackendIOError, DBError

# SQLite drops a transaction when the disk fills, and Anki then reports only its own missing savepoint.
DISK_FULL_SIGNS = (
    "no such savepoint",
    "DiskFull",
    "disk is full",
    "No space left",
    "not enough space",
    "disk I/O error",
)


class ActionError(Exception):
    """A refusal, in AnkiConnect's words wherever that has the same one."""


class Unavailable(Exception):
    """The collection or the sync server cannot be used. The message is for the user and names the fix."""


def disk_fault(error: Exception, path: object) -> Unavailable | None:
    is_storage = isinstance(error, (DBError, BackendIOError, OSError))
    if not is_storage or not any(sign in str(error) for sign in DISK_FULL_SIGNS):
        return None
    return Unavailable(
        f"The disk that holds {path} is full or cannot be written, so this was not saved. "
        "Everything saved before is intact. Free some space and try again."
    )
