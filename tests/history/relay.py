"""A TCP relay between a command and the tests' server, to strike at a chosen moment."""

import select
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """Passes bytes on, and counts the client's messages. After message `moment`, calls `strike`."""

    def __init__(self, uri, moment=None, strike=None):
        self.server = (urlsplit(uri).hostname, urlsplit(uri).port)
        self.moment, self.strike = moment, strike or self.cut
        self.messages = 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._peers = {}
        self._clients = set()
        self._open = True
        self._thread = threading.Thread(target=self._serve)
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join()

    def cut(self):
        """Drop every connection, and take no more."""
        self._open = False

    def _serve(self):
        while self._open:
            for ready in select.select([self._listener, *self._peers], [], [], 0.05)[0]:
                if ready is self._listener:
                    self._accept()
                elif ready in self._peers and self._open:
                    self._pass_on(ready)
        for end in [self._listener, *self._peers]:
            end.close()

    def _accept(self):
        client, server = self._listener.accept()[0], socket.create_connection(self.server)
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {client: server, server: client}
        self._clients.add(client)

    def _pass_on(self, source):
        with suppress(OSError):
            if data := source.recv(2**20):
                self._peers[source].sendall(data)
                # Bolt ends a message with an empty chunk.
                if source in self._clients and data.endswith(b"\0\0"):
                    self.messages += 1
                    if self.messages == self.moment:
                        self.strike()
                return
        other = self._peers.pop(source)
        del self._peers[other]
        source.close()
        other.close()
