from anki.errors import BackendIOError, DBError

from ..errors import Unavailable

# SQLite drops a transaction when the disk fills, and Anki then reports only its own missing savepoint.
DISK_FULL_SIGNS = (
    "no such savepoint",
    "DiskFull",
    "disk is full",
    "No space left",
    "not enough space",
    "disk I/O error",
)
DAMAGE_SIGNS = ("NotADatabase", "DatabaseCorrupt", "Corrupt", "malformed", "not a database")


def storage_fault(error: Exception, path: object) -> Unavailable | None:
    """Explain a failure of the file or of its disk, if that is what `error` is."""
    text = str(error)
    if not isinstance(error, DBError | BackendIOError | OSError):
        return None
    if any(sign in text for sign in DISK_FULL_SIGNS):
        return Unavailable(
            f"The disk that holds {path} is full or cannot be written, so this was not saved. "
            "Everything saved before is intact. Free some space and try again."
        )
    if isinstance(error, DBError) and any(sign in text for sign in DAMAGE_SIGNS):
        return damaged(path)
    return None


def damaged(path: object) -> Unavailable:
    return Unavailable(
        f"{path} is damaged, or is not an Anki collection. Check the path, or restore a backup "
        "from the ankimcp-backups folder beside it (see docs/collection.md)."
    )
