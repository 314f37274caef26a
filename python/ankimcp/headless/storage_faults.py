from __future__ import annotations

from anki.errors import DBError

from ..errors import Unavailable, disk_fault

DAMAGE_SIGNS = ("NotADatabase", "DatabaseCorrupt", "Corrupt", "malformed", "not a database")


def storage_fault(error: Exception, path: object) -> Unavailable | None:
    """Explain a failure of the file or of its disk, if that is what `error` is."""
    is_damage = isinstance(error, DBError) and any(sign in str(error) for sign in DAMAGE_SIGNS)
    return disk_fault(error, path) or (damaged(path) if is_damage else None)


def damaged(path: object) -> Unavailable:
    return Unavailable(
        f"{path} is damaged, or is not an Anki collection. Check the path, or restore a backup "
        "from the ankimcp-backups folder beside it (see docs/collection.md)."
    )
