from __future__ import annotations

from typing import Protocol

from anki.collection import Collection

from .errors import Unavailable


class Host(Protocol):
    """Whatever holds the collection that actions work on."""

    def collection(self) -> Collection:
        """The open collection. Raises Unavailable when there is none."""

    def before_write(self) -> None:
        """Called once for a request that writes, before any of it runs."""

    def after_write(self) -> None:
        """Called after each action that writes, even one that failed."""

    def explain(self, error: Exception) -> Unavailable | None:
        """Advice for the user, if `error` is a failure of the host's own, such as a full disk."""
