"""What the public services work with."""

from dataclasses import dataclass

from cdgrs.storage.follower import Follower
from cdgrs_gateway.advisers import AdviserCache
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.directory import Directory
from cdgrs_gateway.erasure import Eraser
from cdgrs_gateway.history import History
from cdgrs_gateway.invalidation import Invalidator


@dataclass(frozen=True)
class Parts:
    backends: Backends
    follower: Follower[Directory]
    advisers: AdviserCache
    invalidator: Invalidator
    history: History
    eraser: Eraser
