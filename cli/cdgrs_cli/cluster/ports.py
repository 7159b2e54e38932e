"""Loopback ports for the processes of a cluster."""

import socket
import sys

from cdgrs.errors import invalid
from cdgrs.names import split_address

LOOPBACK = "127.0.0.1"


class Ports:
    """Hands out addresses, and keeps them from other programs while their process is down.

    Linux lets a server listen on a port that is bound, but not listened on, if both sockets have
    SO_REUSEADDR; meanwhile it gives that port to nobody who asks for a free one.
    """

    def __init__(self) -> None:
        self._held: list[socket.socket] = []

    def reserve(self, port: int = 0, option: str = "port") -> str:
        """Return `host:port`, where 0 means any free port. `option` names it in an error."""
        holder = socket.socket()
        self._held.append(holder)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            holder.bind((LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise invalid(option, f"cannot listen on {port}: {error.args[-1]}") from None
        address = f"{LOOPBACK}:{holder.getsockname()[1]}"
        if sys.platform != "linux":
            holder.close()
        return address

    def close(self) -> None:
        for holder in self._held:
            holder.close()


def is_open(address: str) -> bool:
    """Say whether something listens at `host:port`."""
    try:
        socket.create_connection(split_address(address), timeout=1).close()
    except OSError:
        return False
    return True
