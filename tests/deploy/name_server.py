"""A DNS server on loopback, in place of the one that Compose or Kubernetes provides."""

import socket
import struct
from socketserver import BaseRequestHandler, UDPServer

_HEADER_BYTES = 12
_A = 1


class NameServer(UDPServer):
    """Answers for the names in `hosts`, each with a list of IPv4 addresses (RFC 1035, section 4.1)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.hosts = {}


class _Handler(BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        labels, end = [], _HEADER_BYTES
        while length := query[end]:
            labels.append(query[end + 1 : end + 1 + length].decode().lower())
            end += 1 + length
        known = self.server.hosts.get(".".join(labels))
        found = list(known or []) if int.from_bytes(query[end + 1 : end + 3]) == _A else []
        header = query[:2] + struct.pack("!5H", 0x8180 if known else 0x8183, 1, len(found), 0, 0)
        answers = b"".join(struct.pack("!3HIH", 0xC00C, _A, 1, 0, 4) + socket.inet_aton(ip) for ip in found)
        connection.sendto(header + query[_HEADER_BYTES : end + 5] + answers, self.client_address)
