"""HTTP on a free loopback port, for callers that have the token.

A POST takes `{actions, patienceMs?, call?}` and gives `{outcomes, proof}`: see Desktop.answer.
"""

from __future__ import annotations

import hmac
import json
import threading
import traceback
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from ..registry import Json

# The largest media file, as base64, with room to spare.
MAX_BODY_BYTES = 160 * 1024 * 1024
MAX_PATIENCE_MS = 3_600_000
SILENCE_SECONDS = 30


class Server(ThreadingTCPServer):
    daemon_threads = True
    answer: Callable[[Json], Json]

    def __init__(self, token: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.authorization = f"Bearer {token}".encode()

    def start(self, answer: Callable[[Json], Json]) -> None:
        self.answer = answer
        # With no interval to poll at, the thread sleeps until someone connects.
        threading.Thread(target=self.serve_forever, args=[None], name="ankimcp", daemon=True).start()

    def handle_error(self, *_: object) -> None:
        # Anki shows its error box for whatever is written to stderr.
        print(traceback.format_exc())


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = SILENCE_SECONDS
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        if not self._admit():
            return None
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "The request needs a Content-Length.")
        if int(length) > MAX_BODY_BYTES:
            limit = f"The request is over {MAX_BODY_BYTES >> 20} MiB."
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        request = _parse(self.rfile.read(int(length)))
        if request is None:
            return self._refuse(HTTPStatus.BAD_REQUEST, "The request must be JSON with a list of actions.")
        return self._reply(HTTPStatus.OK, self.server.answer(request))

    def log_message(self, *_: object, **__: object) -> None:
        pass

    def _admit(self) -> bool:
        if "Origin" in self.headers:
            self._refuse(HTTPStatus.FORBIDDEN, "Web pages may not call this add-on.")
        elif not hmac.compare_digest(
            self.headers.get("Authorization", "").encode(), self.server.authorization
        ):
            self._refuse(HTTPStatus.UNAUTHORIZED, "The token is missing or wrong.")
        else:
            return True
        return False

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._reply(status, {"error": reason})

    def _reply(self, status: HTTPStatus, reply: Json) -> None:
        body = json.dumps(reply, separators=(",", ":")).encode()
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _parse(body: bytes) -> Json | None:
    try:
        request: Json = json.loads(body)
        is_sound = all(isinstance(item["action"], str) for item in request["actions"])
        is_sound = is_sound and 0 <= request.get("patienceMs", 0) <= MAX_PATIENCE_MS
    except (ValueError, TypeError, KeyError):
        return None
    return request if is_sound else None
