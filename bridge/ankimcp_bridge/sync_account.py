from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from anki.collection import Collection
from anki.errors import NetworkError, SyncError, SyncErrorKind
from anki.sync import SyncAuth

from .errors import Unavailable

_sessions: dict["Account", SyncAuth] = {}


@dataclass(frozen=True)
class Account:
    url: str = field(repr=False)
    user: str
    password: str = field(repr=False)

    @contextmanager
    def session(self, col: Collection) -> Iterator[SyncAuth]:
        """Log in if need be, and turn whatever goes wrong with the server into advice."""
        if not self.url:
            # Anki would take that to mean AnkiWeb.
            raise Unavailable("No sync server is set. Set ANKI_SYNC_URL.")
        try:
            if self not in _sessions:
                _sessions[self] = col.sync_login(self.user, self.password, self.url.rstrip("/") + "/")
            yield _sessions[self]
        except (NetworkError, SyncError) as error:
            _sessions.pop(self, None)
            raise Unavailable(self._explain(error)) from None

    def _explain(self, error: NetworkError | SyncError) -> str:
        server = f"The sync server at {urlsplit(self.url).netloc.rpartition('@')[2]}"
        kept = "Your changes are kept here and go out with the next sync."
        if isinstance(error, NetworkError):
            return f"{server} cannot be reached, or broke off. Check that it runs, and ANKI_SYNC_URL. {kept}"
        if error.kind == SyncErrorKind.AUTH:
            return (
                f'{server} refused the login of "{self.user}". Check ANKI_SYNC_USER and ANKI_SYNC_PASSWORD.'
            )
        return f"{server} did not complete the sync: {' '.join(str(error).split())} {kept}"
