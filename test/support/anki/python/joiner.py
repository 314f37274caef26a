import os
import socket
import sys


def join(port):
    """Pass requests from stdin to the bridge in host.py, and its replies to stdout. Never returns."""
    connection = socket.create_connection(("127.0.0.1", port))
    replies = connection.makefile("rb")
    for request in sys.stdin.buffer:
        connection.sendall(request)
        reply = replies.readline()
        if not reply:
            break
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
    os._exit(0)
