"""Deciding whether a collection is free to open.

SQLite's lock cannot tell: desktop Anki drops it at its first backup, and two writers ruin the file.
The `-wal` file can, since it exists for as long as anyone has the collection open. A crash leaves
it too, so a marker beside the collection records whether the last to open it was a bridge.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import Unavailable


class Claim:
    """The right to open a collection, held until `release` or the end of the process."""

    def __init__(self, path: Path) -> None:
        self._wal = Path(f"{path}-wal")
        self._marker = os.open(f"{path}.ankimcp-lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            self._check(path)
            self.after_crash = self._wal.exists()
            # A size, unlike content, can be set on a full disk.
            os.ftruncate(self._marker, 1)
            os.fsync(self._marker)
        except BaseException:
            os.close(self._marker)
            raise

    def _check(self, path: Path) -> None:
        if not _lock(self._marker):
            raise Unavailable(
                f"Another ankimcp server has {path} open. Stop it, or try again once it has been idle "
                "for a minute."
            )
        left_by_bridge = os.fstat(self._marker).st_size > 0
        if self._wal.exists() and (not left_by_bridge or _is_open_elsewhere(path)):
            os.ftruncate(self._marker, 0)
            raise in_use(path)

    def release(self) -> None:
        # On a full disk the -wal file outlasts the closing, and is ours to recover.
        if not self._wal.exists():
            os.ftruncate(self._marker, 0)
        os.close(self._marker)


def in_use(path: Path) -> Unavailable:
    return Unavailable(
        f"{path} is open in Anki or another program, so it was left alone. Close Anki, or leave out "
        "--collection to work through it. If Anki crashed, open and close it once. "
        f"Never delete {path.name}-wal: it holds recent changes."
    )


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _is_open_elsewhere(path: Path) -> bool:
    """Anki may have opened the collection since a bridge crashed."""
    if sys.platform == "linux":
        return any(_has_open(process, path) for process in Path("/proc").glob("[0-9]*"))
    if sys.platform == "win32":
        # Windows never drops a lock behind its holder's back, so opening will fail.
        return False
    listing = subprocess.run(["/usr/sbin/lsof", "-t", "--", path], capture_output=True, check=False)
    return bool(listing.stdout.strip())


def _has_open(process: Path, path: Path) -> bool:
    # Processes and their files come and go, and those of other users cannot be seen.
    with suppress(OSError):
        for descriptor in (process / "fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink() == path:
                    return True
    return False
