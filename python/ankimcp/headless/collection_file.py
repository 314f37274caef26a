from __future__ import annotations

import re
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from anki.collection import Collection
from anki.errors import DBError

from ..errors import Unavailable
from ..lookup import database
from .backups import Backups, Reason
from .ownership import Claim, in_use
from .storage_faults import damaged, storage_fault
from .upkeep import refresh_statistics


class CollectionFile:
    """The host of a collection on disk, opened on first use and only when nobody else has it."""

    def __init__(self, path: Path, may_create: bool) -> None:
        self.path = path.absolute()
        self.backups = Backups(self.path)
        self.writes = 0
        self._may_create = may_create
        self._claim: Claim | None = None
        self._col: Collection | None = None
        self._backed_up_on: date | None = None

    def collection(self) -> Collection:
        col = self.open()
        if not hasattr(col.sched, "get_queued_cards"):
            self._switch_scheduler(col)
        return col

    def before_write(self) -> None:
        self.back_up_daily()
        refresh_statistics(self.open())

    def after_write(self) -> None:
        self.writes += 1

    def explain(self, error: Exception) -> Unavailable | None:
        return storage_fault(error, self.path)

    def open(self) -> Collection:
        if self._claim and self._col:
            return self._col
        self._check_path()
        claim = self._take_claim()
        try:
            if self.path.exists() and not claim.after_crash:
                self._check_content()
            col = self._connect()
        except BaseException:
            claim.release()
            raise
        self._claim = claim
        return col

    def close(self) -> None:
        if not (self._claim and self._col):
            return
        claim, self._claim = self._claim, None
        try:
            self._col.close()
        finally:
            claim.release()

    def back_up_daily(self) -> None:
        today = date.today()
        if self._backed_up_on != today and not self.backups.has_daily(today):
            # So that nothing is written into a damaged file, and it pushes out no sound backup.
            self.check_integrity()
            self.back_up("daily")
        self._backed_up_on = today

    def check_integrity(self) -> None:
        if database(self.open()).scalar("pragma quick_check") != "ok":
            raise damaged(self.path)

    def back_up(self, reason: Reason) -> Path:
        col = self.open()
        # Reading the file while it is open would drop its lock.
        col.close()
        try:
            return self.backups.save(self.path, reason)
        finally:
            self._reconnect()

    def _switch_scheduler(self, col: Collection) -> None:
        """Move to the current scheduler, as desktop Anki does, unless that would force a one-way sync."""
        if col.sched_ver() == 1:
            # Anki also says so when it cannot read its settings.
            self.check_integrity()
            raise Unavailable(
                f"{self.path} still uses Anki's first scheduler. "
                "Open it in desktop Anki and accept the update."
            )
        self.back_up_daily()
        col.set_v3_scheduler(True)

    def _reconnect(self) -> None:
        """Connect again after the collection was closed under our claim."""
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    def _check_path(self) -> None:
        if self.path.suffix.lower() != ".anki2":
            raise Unavailable(
                f"{self.path} is not a collection: --collection needs a file whose name ends in .anki2, "
                "or the profile folder that holds collection.anki2."
            )
        if not self.path.is_file() and not self._may_create:
            raise Unavailable(
                f"There is no collection at {self.path}, and none was created. Check the path, or use "
                "--collection without one to start a new collection."
            )

    def _take_claim(self) -> Claim:
        try:
            # The -wal file sits beside the real file, not beside a link to it.
            return Claim(self.path.resolve())
        except OSError as error:
            raise Unavailable(
                f"The folder {self.path.parent} cannot be written ({error.strerror}). "
                "Check its permissions and that the disk has room."
            ) from error

    def _check_content(self) -> None:
        """Anki would turn an empty file, or another program's database, into a new collection."""
        if self._may_create and self.path.stat().st_size == 0:
            return
        # SQLite takes no host in a URI, so a Windows share goes into its path.
        uri = re.sub("^file://(?!/)", "file:////", self.path.as_uri())
        try:
            with closing(sqlite3.connect(f"{uri}?immutable=1", uri=True)) as db:
                db.execute("select ver, scm from col")
        except sqlite3.Error as error:
            raise damaged(self.path) from error

    def _connect(self) -> Collection:
        try:
            # One Collection for good, since it owns any media sync that is still running.
            if self._col is None:
                self._col = Collection(str(self.path))
            else:
                self._col.reopen()
                self._col._load_scheduler()
        except DBError as error:
            raise self._why_not_opened(error) from error
        return self._col

    def _why_not_opened(self, error: DBError) -> Exception:
        if "already open" in str(error):
            return in_use(self.path)
        if "FileTooNew" in str(error):
            return Unavailable(
                f"{self.path} was written by a newer Anki, and was left alone. Update ankimcp."
            )
        if "FileTooOld" in str(error):
            return Unavailable(f"{self.path} is too old, and was left alone. Upgrade it with Anki 2.1 first.")
        return error
