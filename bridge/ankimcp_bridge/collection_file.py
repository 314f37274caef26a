from pathlib import Path

from anki.collection import Collection


class CollectionFile:
    """A collection on disk, opened on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._col: Collection | None = None

    def open(self) -> Collection:
        if self._col is None:
            self._col = Collection(str(self.path))
        return self._col

    def close(self) -> None:
        if self._col is not None:
            self._col.close()
            self._col = None
