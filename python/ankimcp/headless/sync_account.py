from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from anki.collection import Collection
from anki.errors import NetworkError, SyncError, SyncErrorKind
from anki.sync import SyncAuth

from ..errors import Unavailable

_sessions: dict["Account", SyncAuth] = {}


@dataclass(frozen=True)
class Account:
    url: str = field(repr=False)
    user: str
    password: str = field(repr=False)
    # How long a silent server is waited for.
    stallSeconds: int

    @contextmanager
    def session(self, col: Collection) -> Iterator[SyncAuth]:
        """Log in if need be, and turn whatever goes wrong with the server into advice."""
        if not self.url:
            # Anki would take that to mean AnkiWeb.
            raise Unavailable("No sync server is set. Set ANKI_SYNC_URL.")
        try:
            if self not in _sessions:
                _sessions[self] = self._log_in(col)
            yield _sessions[self]
        except (NetworkError, SyncError, futures.TimeoutError) as error:
            _sessions.pop(self, None)
            raise Unavailable(self._explain(error)) from None

    def _log_in(self, col: Collection) -> SyncAuth:
        # On a thread, because Anki's login takes no timeout and every other call waits behind it.
        worker = futures.ThreadPoolExecutor(max_workers=1)
        login = worker.submit(col.sync_login, self.user, self.password, self.url.rstrip("/") + "/")
        worker.shutdown(wait=False)
        auth = login.result(timeout=self.stallSeconds)
        auth.io_timeout_secs = self.stallSeconds
        return auth

    def _explain(self, error: Exception) -> str:
        server = f"The sync server at {urlsplit(self.url).netloc.rpartition('@')[2]}"
        kept = "Your changes are kept here and go out with the next sync."
        if not isinstance(error, SyncError):
            return f"{server} cannot be reached, or broke off. Check that it runs, and ANKI_SYNC_URL. {kept}"
        if error.kind == SyncErrorKind.AUTH:
            return (
                f'{server} refused the login of "{self.user}". Check ANKI_SYNC_USER and ANKI_SYNC_PASSWORD.'
            )
        return f"{server} did not complete the sync: {' '.join(str(error).split())} {kept}"
