"""A loopback relay that carries only so many bytes a second each way."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from cdgrs.names import split_address

ONE_MEGABIT = 125_000


@contextmanager
def slow_link(to, bytes_a_second=ONE_MEGABIT):
    """Yield an address that leads to another."""

    def carry(source, sink):
        with suppress(OSError):
            while data := source.recv(4096):
                time.sleep(len(data) / bytes_a_second)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(split_address(to)) as onward:
                threading.Thread(target=carry, args=(onward, self.request), daemon=True).start()
                carry(self.request, onward)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
