"""Copies of a collection, in a folder beside it.

These are plain collection files, so that restoring one takes no tool. Anki's own backups would not
do: making one drops the file's lock, and their rotation keeps only the last of each day.
"""

import sqlite3
import time
from contextlib import closing
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from ..errors import Unavailable

Reason = Literal["daily", "before-download", "before-upload", "server"]
KEPT: dict[Reason, int] = {"daily": 14, "before-download": 5, "before-upload": 5, "server": 5}


class Backups:
    def __init__(self, collection: Path) -> None:
        self.folder = collection.with_name("ankimcp-backups")
        self._name = collection.stem

    def has_daily(self, day: date) -> bool:
        return any(file.name.startswith(f"{self._name}-daily-{day}") for file in self._list("daily"))

    def save(self, source: Path, reason: Reason) -> Path:
        """Copy a closed collection, then drop the oldest copies made for the same reason."""
        target = self.folder / f"{self._name}-{reason}-{datetime.now():%Y-%m-%d-%H%M%S-%f}.anki2"
        partial = self.folder / f"{self._name}.partial"
        try:
            self.folder.mkdir(exist_ok=True)
            _remove_database(partial)
            _copy(source, partial)
            partial.replace(target)
        except (OSError, sqlite3.Error) as error:
            _remove_database(partial)
            raise Unavailable(
                f"Nothing was changed, because a backup could not be written to {self.folder} ({error}). "
                "Check that the disk has room and that the folder can be written."
            ) from error
        older = [file for file in self._list(reason) if file != target]
        for file in older[KEPT[reason] - 1 :]:
            file.unlink()
        return target

    def _list(self, reason: Reason) -> list[Path]:
        """Newest first."""
        files = self.folder.glob("*.anki2")
        return sorted(
            (file for file in files if file.name.startswith(f"{self._name}-{reason}-")), reverse=True
        )


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
        # Once restored, the copy asks for a one-way sync. A normal one would bring the mishap back.
        copy.execute("update col set scm = :now, mod = :now", {"now": int(time.time() * 1000)})
        copy.commit()


def _remove_database(path: Path) -> None:
    for file in (Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")):
        if file.exists():
            file.unlink()
