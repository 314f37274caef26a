"""What lets a test reach into a live collection. None of this is shipped."""

import json
import socketserver
import textwrap
import threading
import traceback


def run_code(code, **scope):
    """Run a test's Python and return its variable `result`."""
    try:
        exec(textwrap.dedent(code), scope)
        return json.loads(json.dumps(scope.get("result"), default=list))
    except Exception as error:
        raise RuntimeError(traceback.format_exc()) from error


def listen(reply_to):
    """Answer each line sent to a loopback port with the line that `reply_to` gives. Returns the port."""

    class Lines(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self):
            for line in self.rfile:
                self.wfile.write(reply_to(line))

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Lines)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]
